import { expect, test } from "vitest";
import { clientFor, openApp } from "@/lib/api/operations";
import { runUpkeep } from "@/lib/fleet/dispatch";
import { OWNER } from "@/lib/model/access";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

test.each([
  [{ initial_status: "blocked" }, "blocked"],
  [{ triage: true }, "triage"],
  [{ reference: true }, "todo"],
] as const)("a card created with %o survives ticks, reads, its parent and a restart", async (hold, status) => {
  const world = createWorld();
  const { owner } = world;
  await owner.call("lanes.add", { name: "builder", command: "true" });
  const parent = await world.card();
  const { id } = await world.card({ ...hold, assignee: "builder", parents: [parent.id] });

  await owner.call("cards.complete", { id: parent.id });
  await owner.call("cards.unlink", { id, parent: parent.id });
  await owner.call("cards.list", { board: "default" });
  await owner.call("cards.comment", { id, body: "Go ahead" });
  world.clock.advance(86_400);
  await runUpkeep(world.app);

  expect(await (await scriptedRunner(world)).claim()).toEqual([]);
  await refused(world.claim(id), "conflict");
  await refused(owner.call("cards.complete", { id, force: true }), "conflict");
  const restarted = openApp({ name: "test", env: world.env, clock: world.clock });
  await runUpkeep(restarted);
  const { events } = await clientFor(restarted, OWNER).call("cards.show", { id });
  await restarted.database.close();
  expect(events.flatMap((event) => event.status ?? [])).toEqual([status]);
});

test("a reference card is never released or waited for", async () => {
  const world = createWorld();
  const { id } = await world.card({ reference: true });

  await refused(world.owner.call("cards.promote", { id }), "conflict", "reference card");
  await refused(world.owner.call("cards.schedule", { id, wake_in: 1 }), "conflict", "reference card");
  await refused(world.card({ parents: [id] }), "conflict", "related link");
  await refused(world.card({ reference: true, triage: true }), "invalid", "choose one");
});

test("a worker's question goes to the requester, whose answer releases the card", async () => {
  const world = createWorld();
  const [asker, other] = [await world.person("asker", "member"), await world.person("other", "member")];
  const { id } = await world.card({ assignee: "writer" }, asker);

  await (await world.claim(id)).call("cards.block", { id, reason: "Which year?" });

  expect((await asker.call("attention.list", {})).items).toMatchObject([
    { kind: "question", task_id: id, person: "asker", detail: "Which year?" },
  ]);
  expect((await other.call("attention.list", {})).total).toBe(0);
  await refused(other.call("cards.unblock", { id }), "forbidden");
  await asker.call("cards.unblock", { id, reason: "2029" });
  expect((await world.owner.call("cards.context", { id })).context).toContain("> 2029");
  expect((await world.owner.call("attention.list", {})).total).toBe(0);
});

test("an orchestrator has no way round a reviewer's hold", async () => {
  const world = createWorld();
  const router = await world.person("router", "orchestrator");
  const { id } = await world.card({ initial_status: "blocked", block_clearer: "reviewer" });

  for (const name of ["cards.unblock", "cards.promote", "cards.schedule"] as const) {
    await refused(router.call(name, { id }), "forbidden", "reviewer's hold");
  }

  const reviewer = await world.person("rev", "reviewer");
  expect((await reviewer.call("cards.unblock", { id })).status).toBe("ready");
});

test("the same reason a third time stays blocked until a person releases it", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "planner", command: "true", roles: ["orchestrator"] });
  await world.card({ assignee: "planner" });
  const agent = await (await (await scriptedRunner(world)).next()).turn();
  const { id } = await world.card();
  const block = async (reason: string) => (await world.claim(id)).call("cards.block", { id, reason });

  for (const reason of ["No key", "Something else", " no  KEY"]) {
    expect((await block(reason)).hold?.needs_person).toBe(false);
    await agent.call("cards.unblock", { id });
  }
  expect(await block("No key")).toMatchObject({ status: "blocked", hold: { needs_person: true } });

  for (const name of ["cards.unblock", "cards.promote", "cards.schedule"] as const) {
    await refused(agent.call(name, { id }), "forbidden", "Only a person");
  }
  expect(await world.eventKinds(id)).toContain("block_loop_detected");
  expect(await world.owner.call("cards.unblock", { id })).toMatchObject({ status: "ready", attempts: 0 });
});

test("a dependency block waits for a parent, and is a question when there is none", async () => {
  const world = createWorld();
  const { id } = await world.card();
  const worker = await world.claim(id);
  const parent = await world.card({}, worker);
  await worker.call("cards.link", { id, parent: parent.id });
  await refused(worker.call("cards.complete", { id }), "conflict", `waits for ${parent.id}`);

  expect((await worker.call("cards.block", { id, kind: "dependency" })).status).toBe("todo");
  await world.owner.call("cards.complete", { id: parent.id });

  const again = await (await world.claim(id)).call("cards.block", { id, kind: "dependency" });
  expect(again).toMatchObject({ status: "blocked", hold: { kind: "needs_input" } });
});
