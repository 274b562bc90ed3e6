import { expect, test } from "vitest";
import { UnplacedCards } from "@/lib/api/operations";
import { scriptedHost } from "@/lib/testing/hosts";
import { createWorld } from "@/lib/testing/world";

function stage() {
  const world = createWorld();
  const unplaced = new UnplacedCards(world.app);
  const listed = async () => (await world.owner.call("attention.list", {})).items;
  return {
    ...world,
    listed,
    why: (id: string) => world.owner.call("cards.why", { id }),
    async inbox() {
      world.clock.advance(5);
      await unplaced.tick();
      return listed();
    },
    found: async () => (await world.owner.call("fleet.diagnostics", {})).cards,
  };
}

test("a mistyped label and a gate that no host runs are in the inbox and the diagnostics, until they are mended", async () => {
  const world = stage();
  const lab = await scriptedHost(world, "lab", { labels: ["gpu"], gates: "named" });
  const typo = await world.card({ assignee: "build", host_labels: ["gpo"] });
  const gated = await world.card({ assignee: "build", gates: ["make check"] });
  await world.card({ assignee: "build", host_labels: ["gpu"] });
  const entries = await world.inbox();
  expect(entries.map(({ kind, task_id }) => [kind, task_id]).sort()).toEqual(
    [typo, gated].map(({ id }) => ["unplaced", id]).sort(),
  );
  expect(entries.find(({ task_id }) => task_id === typo.id).detail).toMatch(/labels gpo.*--host-label none/s);
  await world.inbox();
  expect((await world.eventKinds(typo.id)).filter((kind) => kind === "no_host")).toHaveLength(1);

  world.clock.advance(3600);
  const problems = async (id: string) => (await world.found()).find(({ task_id }) => task_id === id)?.diagnostics;
  expect(await problems(gated.id)).toMatchObject([{ kind: "no_host", title: expect.stringContaining("named gates") }]);
  const [{ severity, actions }] = await problems(typo.id);
  expect(severity).toBe("error");
  await world.owner.call(actions[0].operation, actions[0].payload);
  expect(await world.listed()).toMatchObject([{ task_id: gated.id }]);
  expect(await lab.claimedIds()).toContain(typo.id);

  await scriptedHost(world, "laptop");
  expect(await world.inbox()).toEqual([]);
});

test("a card that is archived leaves the inbox at once, and one that waits for an absent host never enters it", async () => {
  const world = stage();
  await (await scriptedHost(world, "lab")).stop();
  await world.card({ assignee: "build", host_labels: ["lab"] });
  const { id } = await world.card({ assignee: "build", host_labels: ["lob"] });
  expect(await world.inbox()).toMatchObject([{ task_id: id }]);
  await world.owner.call("cards.archive", { id });
  expect(await world.listed()).toEqual([]);
});

test("a withdrawn lane's card gives the refusal, and no fix undoes another", async () => {
  const world = stage();
  const lab = await scriptedHost(world, "lab", { lanes: ["build", "test", "lint"] });
  await world.owner.call("hosts.update", { name: "lab", allowed_lanes: ["lint"] });
  const { id } = await world.card({ assignee: "build" });
  expect(await world.why(id)).toMatchObject({
    code: "lane_refused",
    reason: "The host lab was refused the lane build. It is not among the lanes that this host may serve",
    command: "muster hosts set lab --add-lanes build",
  });
  expect(await world.inbox()).toMatchObject([{ kind: "unplaced", task_id: id }]);

  for (const lane of ["build", "test"]) await world.owner.call("hosts.update", { name: "lab", add_lanes: [lane] });
  expect(await lab.client.call("runner.standing", {})).toMatchObject({ served: ["build", "test", "lint"] });
  expect(await world.inbox()).toEqual([]);
});

test("the way off an absent host also drops a label that would keep the card there", async () => {
  const world = stage();
  const laptop = await scriptedHost(world, "laptop", { labels: ["mac"] });
  const { id } = await world.card({ assignee: "build", host_labels: ["mac"] });
  const run = await laptop.next();
  await run.turn();
  await run.fail("interrupted");
  await laptop.stop();
  expect(await world.why(id)).toMatchObject({ how: "Wake laptop or start its runner", command: "muster hosts" });

  const lab = await scriptedHost(world, "lab");
  expect((await world.why(id)).command).toBe(`muster place ${id} --leave-workspace --host-label none`);
  await world.owner.call("hosts.revoke", { name: "laptop" });
  expect((await world.why(id)).command).toBe(`muster place ${id} --leave-workspace --host-label none`);

  await world.owner.call("cards.place", { id, leave_workspace: true });
  expect((await world.why(id)).reason).toBe("No host of the lane build has the labels mac, since laptop was revoked");
  await world.owner.call("cards.place", { id, host_labels: [] });
  expect(await lab.claimedIds()).toEqual([id]);
});
