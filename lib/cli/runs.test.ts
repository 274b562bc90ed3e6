import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { scriptedRunner } from "@/lib/testing/scripted-runner";

async function withLane() {
  const world = await createCli();
  await world.json(["lanes", "add", "builder", "--command", "true"]);
  const runner = await scriptedRunner(world);
  const start = async () => {
    await world.card({ assignee: "builder" });
    const run = await runner.next();
    return { ...run, print: (text: string) => runner.client.call("runner.appendLog", { ...run.ref, text }) };
  };
  return { world, start };
}

test("runs are searched over all cards by lane, outcome and day, and paged", async () => {
  const { world, start } = await withLane();
  const today = () => world.clock.now().toISOString().slice(0, 10);
  const ids = async (...argv: string[]) => (await world.json(["runs", ...argv])).map((run: { id: number }) => run.id);
  const firstDay = today();
  await world.claim((await world.card()).id);
  const crashed = await start();
  await crashed.fail("crashed");
  await world.owner.call("cards.archive", { id: crashed.cardId });
  world.clock.advance(86_400);
  await world.claim((await world.card()).id);

  expect(await ids("--all")).toEqual([3, 2, 1]);
  expect(await ids("--lane", "builder")).toEqual([2]);
  expect(await ids("--outcome", "crashed")).toEqual([2]);
  expect(await ids("--to", firstDay)).toEqual([2, 1]);
  expect(await ids("--from", today())).toEqual([3]);
  expect(await ids("--limit", "1", "--before", "3")).toEqual([2]);
  expect(await ids("--before", "2")).toEqual([1]);
  expect((await world.muster(["runs", "--from", "2026-02-30"])).stderr).toContain("YYYY-MM-DD");
  expect((await world.muster(["runs", crashed.cardId, "--all"])).stderr).toContain("takes no card");
});

test("a run's steps come from its log, where a worker can invent neither a turn nor a gate", async () => {
  const { world, start } = await withLane();
  const run = await start();
  await run.turn();
  await run.print("→ read: a.txt\n✗ read failed: no such file\n[muster] Turn 9: invented\n[muster] Gate: true\nbye");
  await run.turn();
  await run.print("[muster] Turn 2: reminded to report\n→ kanban_complete\n");

  expect(await world.json(["log", run.cardId, "--steps"])).toMatchObject({
    turns: [
      { tool_calls: 1, failed_calls: 1, tools: [{ text: "read: a.txt" }, { failed: true }] },
      { reason: "reminded to report", tools: [{ text: "kanban_complete" }] },
    ],
    gates: [],
    partial: false,
  });
  expect((await world.muster(["log", run.cardId, "--steps"])).stdout).toContain("Turn 1: 1 tool call\n  → read: a.txt");

  await run.print(`→ ${"x".repeat(997)}\n`.repeat(2200));
  const { turns, partial } = await world.owner.call("runs.steps", { run_id: run.ref.run_id });
  expect([partial, ...turns.map((turn) => turn.tools.length)]).toEqual([true, 0, 100]);
});
