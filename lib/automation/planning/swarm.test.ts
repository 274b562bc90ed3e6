import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

const SWARM = {
  board: "default",
  goal: "Compare the queues",
  workers: [
    { assignee: "a", title: "Kafka" },
    { assignee: "b", title: "NATS" },
  ],
  verifier: "v",
  synthesizer: "s",
};

test.each([
  ["pass", "done", "ready"],
  ["fail", "blocked", "todo"],
])("a verdict of %s leaves the verifier %s and the synthesizer %s", async (gate, verifier, synthesizer) => {
  const { owner, claim, status } = createWorld();
  const swarm = await owner.call("cards.swarm", SWARM);
  const id = swarm.verifier_id as string;
  for (const worker of swarm.worker_ids) {
    expect(await status(id)).toBe("todo");
    await owner.call("cards.complete", { id: worker, summary: "Measured" });
  }

  await (await claim(id)).call("cards.complete", { id, summary: "Checked", metadata: { gate } });

  expect([await status(id), await status(swarm.synthesizer_id as string)]).toEqual([verifier, synthesizer]);
});

/** A swarm whose workers are done, so that its verifier, a person, is next. */
async function atVerifier() {
  const world = createWorld();
  const [vera, ada] = [await world.person("vera", "member"), await world.person("ada", "admin")];
  const swarm = await world.owner.call("cards.swarm", { ...SWARM, verifier: "vera" });
  for (const id of swarm.worker_ids) await world.owner.call("cards.complete", { id });
  const id = swarm.verifier_id as string;
  const statuses = async () => [await world.status(id), await world.status(swarm.synthesizer_id as string)];
  return { ...world, vera, ada, id, workers: swarm.worker_ids, statuses };
}

test("a verdict is needed on the way through review too, and a fail never gets there", async () => {
  const { vera, ada, id, statuses } = await atVerifier();
  await refused(vera.call("cards.requestReview", { id, summary: "FAIL" }), "invalid", "needs the metadata");
  await refused(vera.call("cards.block", { id, reason: "review-required: FAIL" }), "invalid", "needs the metadata");
  await vera.call("cards.requestReview", { id, metadata: { gate: "FAIL" } });
  expect(await statuses()).toEqual(["blocked", "todo"]);
  await refused(ada.call("cards.approve", { id }), "conflict");
  await refused(ada.call("cards.override", { id, reason: "Go on" }), "conflict");

  await ada.call("cards.unblock", { id });
  await vera.call("cards.requestReview", { id, metadata: { gate: "pass" } });
  await ada.call("cards.approve", { id });
  expect(await statuses()).toEqual(["done", "ready"]);
  await refused(ada.call("cards.edit", { id, metadata: { gate: "fail" } }), "conflict", "Reopen it");
});

test("the root is archived once its swarm is over, and the key still finds the swarm until all of it is archived", async () => {
  const { owner, show, status } = createWorld();
  const make = () => owner.call("cards.swarm", { ...SWARM, idempotency_key: "k" });
  const { root_id, worker_ids, verifier_id, synthesizer_id } = await make();
  for (const id of [...worker_ids, verifier_id]) await owner.call("cards.complete", { id, metadata: { gate: "pass" } });
  expect(await status(root_id)).toBe("todo");

  await owner.call("cards.complete", { id: synthesizer_id });

  expect((await show(root_id)).task).toMatchObject({ status: "archived", cancelled: false });
  expect((await make()).root_id).toBe(root_id);
  for (const id of [...worker_ids, verifier_id, synthesizer_id]) await owner.call("cards.archive", { id });
  const cancelled = await make();
  expect(cancelled.root_id).not.toBe(root_id);
  for (const { id } of cancelled.cards) await owner.call("cards.archive", { id });
  expect(await status(cancelled.root_id)).toBe("archived");
});

test("a pass does not cover work that is redone after it", async () => {
  const { vera, ada, id, workers, statuses } = await atVerifier();
  await vera.call("cards.complete", { id, metadata: { gate: "pass" } });
  await ada.call("cards.reopen", { id: workers[0], reason: "Measure again" });
  await ada.call("cards.complete", { id: workers[0] });
  expect(await statuses()).toEqual(["ready", "todo"]);
});

test.each([
  ["running", "ready"],
  ["in review", "ready"],
  ["with a reviewer", "ready"],
  ["blocked in review", "blocked"],
])("a verifier that is %s checks again when the work is redone", async (where, after) => {
  const { vera, ada, id, workers, statuses, claim, show } = await atVerifier();
  if (where === "running") await claim(id, vera);
  else await vera.call("cards.requestReview", { id, metadata: { gate: "pass" } });
  if (where === "with a reviewer") await claim(id, ada);
  if (where === "blocked in review") await ada.call("cards.block", { id, reason: "Later" });

  await ada.call("cards.reopen", { id: workers[0], reason: "Measure again" });
  await ada.call("cards.complete", { id: workers[0] });

  expect(await statuses()).toEqual([after, "todo"]);
  if (after === "blocked") await ada.call("cards.unblock", { id });
  expect((await show(id)).task).toMatchObject({ status: "ready", assignee: "vera" });
});

test.each([null, { gate: "fail" }])("a check that 0.1 left in review with %j cannot be approved", async (metadata) => {
  const { app, owner, card, ada } = await atVerifier();
  const { id } = await card();
  await owner.call("cards.requestReview", { id, metadata });
  await app.database.write((db) => db.card.update({ where: { id }, data: { verifier: true } }));
  for (const name of ["cards.approve", "cards.complete"] as const)
    await refused(ada.call(name, { id }), "conflict", "no verdict of pass");
});

test("a worker's swarm keeps its checks and tenant, and nothing in it is born done", async () => {
  const { owner, card, claim } = createWorld();
  const worker = await claim((await card({ review: true, tenant: "acme" })).id);

  const { root_id } = await worker.call("cards.swarm", SWARM);

  const made = (await owner.call("cards.list", { board: "default", sort: "created" })).slice(1);
  expect(made.map((one) => one.status)).toEqual(["todo", "ready", "ready", "todo", "todo"]);
  expect(made[0]).toMatchObject({ id: root_id, reference: true });
  for (const one of made) expect(one).toMatchObject({ review: true, tenant: "acme", skills: [] });
  for (const one of made.slice(1)) expect(one.body).toMatch(new RegExp(`${SWARM.goal}[^]*${root_id}`));
});

test("the CLI takes Hermes' flags, previews, and makes one swarm for one key", async () => {
  const { json, muster, owner, card, show } = await createCli();
  const argv = ["swarm", "Goal", "--worker", "a:Read:web,pdf", "--verifier", "v", "--synthesizer", "s"];
  expect(await json([...argv, "--dry-run"])).toMatchObject({ root_id: null, unknown_assignees: ["a", "v", "s"] });
  expect(await json(["list"])).toEqual([]);

  const first = await json([...argv, "--idempotency-key", "k"]);
  const again = await json([...argv, "--idempotency-key", "k"]);

  expect(Object.keys(first).slice(0, 4)).toEqual(["root_id", "worker_ids", "verifier_id", "synthesizer_id"]);
  expect(Object.values(again).slice(0, 4)).toEqual(Object.values(first).slice(0, 4));
  expect(await json(["list"])).toHaveLength(4);
  expect((await show(first.worker_ids[0])).task.skills).toEqual(["web", "pdf"]);
  expect((await muster([...argv, "--worker", "untitled"])).code).toBe(2);
  await card({ idempotency_key: "plain" });
  await refused(owner.call("cards.swarm", { ...SWARM, idempotency_key: "plain" }), "conflict", "not a swarm");
});
