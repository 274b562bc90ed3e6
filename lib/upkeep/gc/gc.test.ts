import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld, tempFolder, type World } from "@/lib/testing/world";

function sourceFolder() {
  const folder = tempFolder();
  writeFileSync(join(folder, "main.c"), "precious");
  return folder;
}

async function finishedIn(world: World, input: Parameters<World["card"]>[0] = {}) {
  const { id } = await world.card(input);
  const { workspace_path } = await world.owner.call("cards.claim", { id, workspace: true });
  await world.owner.call("cards.complete", { id });
  const collect = async () => {
    await world.owner.call("cards.archive", { id });
    return (await world.owner.call("fleet.gc", {})).workspaces;
  };
  return { id, path: workspace_path as string, collect };
}

test("scratch lasts until archive, and a link inside it is not followed", async () => {
  const world = createWorld();
  const source = sourceFolder();
  const { path, collect } = await finishedIn(world);
  symlinkSync(source, join(path, "source"));

  expect(await world.owner.call("fleet.gc", {})).toEqual({ workspaces: 0, logs: 0 });
  expect(await collect()).toBe(1);

  expect([readdirSync(dirname(path)), readdirSync(source)]).toEqual([[], ["main.c"]]);
});

test("a dir workspace is never removed, and one that cannot be made is refused by name", async () => {
  const world = createWorld();
  const source = sourceFolder();
  const { collect } = await finishedIn(world, { workspace_kind: "dir", workspace_path: source });

  expect([await collect(), readdirSync(source)]).toEqual([0, ["main.c"]]);
  await refused(
    finishedIn(world, { workspace_kind: "dir", workspace_path: join(source, "main.c/x") }),
    "conflict",
    "cannot be made",
  );
});

const SWAPS: [string, (path: string, source: string) => void][] = [
  ["a link to a source folder", (path, source) => symlinkSync(source, path)],
  ["a source folder", (path, source) => renameSync(source, path)],
];

test.each(SWAPS)("scratch that was swapped for %s is left alone", async (_name, swap) => {
  const world = createWorld();
  const { id, path, collect } = await finishedIn(world);
  renameSync(path, `${path}.aside`);
  swap(path, sourceFolder());

  expect([await collect(), readdirSync(path)]).toEqual([0, ["main.c"]]);
  expect(await world.eventKinds(id)).toContain("workspace_left");
});

test("a board's folder that has become a link is not followed", async () => {
  const world = createWorld();
  const { path, collect } = await finishedIn(world);
  const moved = join(tempFolder(), "moved");
  renameSync(dirname(path), moved);
  symlinkSync(moved, dirname(path));

  expect([await collect(), existsSync(path)]).toEqual([0, true]);
});

test("only the logs of runs released long ago are removed, and their history stays", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "builder", command: "true", slots: 2 });
  const runner = await scriptedRunner(world);
  const logged = async () => {
    await world.card({ assignee: "builder" });
    const run = await runner.next();
    await runner.client.call("runner.appendLog", { ...run.ref, text: "Output\n" });
    return run;
  };
  const [ended, live] = [await logged(), await logged()];
  await ended.fail("crashed");
  const logs = join(world.app.home.logs, "default");
  for (const name of ["999", "mine"]) mkdirSync(join(logs, name));

  expect((await world.owner.call("fleet.gc", {})).logs).toBe(0);
  world.clock.advance(30 * 86_400);
  expect((await world.owner.call("fleet.gc", {})).logs).toBe(1);

  expect(readdirSync(logs).sort()).toEqual([String(live.ref.run_id), "999", "mine"]);
  expect(await world.owner.call("runs.log", { run_id: live.ref.run_id })).toMatchObject({
    text: "Output\n",
    finished: false,
  });
  expect(await world.owner.call("runs.activity", {})).toMatchObject([{ line: "Output", log_size: 7 }]);
  expect(await world.owner.call("runs.list", { outcome: "crashed" })).toHaveLength(1);
});
