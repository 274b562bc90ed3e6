import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/model/time";
import { createCli } from "@/lib/testing/cli";
import { createWorld } from "@/lib/testing/world";

const board = "default";

test("a stand-up names what was finished since the last, and the flow report counts it", async () => {
  const cli = await createCli({ server: false });
  const standup = async () => (await cli.muster(["report", "standup", "--state", "s.json"])).stdout;
  const done = await cli.card({ title: "Ship it", review: false });
  await cli.owner.call("cards.complete", { id: done.id, summary: "Shipped" });
  await cli.card({ initial_status: "blocked", block_reason: "No key\nyet" });
  await cli.card({ reference: true });
  cli.clock.advance(60);
  expect(await standup()).toMatch(
    /Finished in the last .*: 1\n- t_\w+ Ship it \(owner\)\n\nBlocked: 1\n- .*No key.*\n$/,
  );
  cli.clock.advance(DAY_SECONDS);
  expect(await standup()).not.toContain("Ship it");
  expect((await cli.muster(["report", "flow"])).stdout).toContain("Accepted: 1 card (before: 0 cards)");
  expect((await cli.muster(["report", "flow", "--time-zone", "BST"])).stderr).toContain("Europe/London or Asia/Dhaka");
});

test("the sweep is silent until a card is stale, and comments on it once", async () => {
  const world = createWorld();
  const sweep = async () => (await world.owner.call("reports.stale", { board, comment: true })).text;
  const { id } = await world.card({ triage: true });
  await world.card({ reference: true });
  expect(await sweep()).toBe("");
  world.clock.advance(4 * DAY_SECONDS);
  await sweep();
  expect(await sweep()).toMatch(new RegExp(`^1 card .*\n- ${id} .*an orchestrator$`));
  expect((await world.show(id)).comments).toHaveLength(1);
});

test("the probe says what changed, and nothing when nothing did", async () => {
  const cli = await createCli({ server: false });
  const probe = async () => (await cli.muster(["report", "probe", "--state", "p.json"])).stdout;
  await cli.owner.call("lanes.add", { name: "writer", command: "true" });
  expect(await probe()).toContain("Dispatcher clock: down");
  cli.clock.advance(600);
  expect(await probe()).toBe("");
  await cli.muster(["pause", "--lane", "writer"]);
  expect(await probe()).toMatch(/^Changes in the fleet\n- Lane writer: paused \(was available\).*\n$/);
  await cli.muster(["lanes", "rm", "writer", "--force"]);
  expect(await probe()).toContain("Lane writer");
  expect(await probe()).toBe("");

  writeFileSync(join(cli.folder, "notes.json"), "{}");
  expect((await cli.muster(["report", "probe", "--state", "notes.json"])).stderr).toContain(
    "not the state of a report",
  );
});

test("the registry keeps one card for each job, and tells the owner of a paused one once", async () => {
  const world = createWorld();
  const olu = await world.person("olu", "orchestrator");
  const { id: job } = await olu.call("blueprints.use", { board, key: "board-standup", confirm: true });
  const sync = () => world.owner.call("reports.jobs", { board });
  const first = await sync();
  const card = first.cards[job] ?? "";
  expect([first.text, await sync(), await world.eventKinds(card)]).toEqual(["", first, ["created"]]);

  await world.owner.call("jobs.pause", { job });
  await sync();
  expect(await sync()).toMatchObject({ text: expect.stringContaining(`For olu: ${card}`), cards: first.cards });
  expect((await world.show(card)).comments.map(({ body }) => body)).toEqual([expect.stringMatching(/^@olu /)]);
  expect((await world.show(first.roll_up)).task.body).toContain("For olu");

  await world.owner.call("jobs.remove", { job });
  await sync();
  expect(await world.status(card)).toBe("archived");
});
