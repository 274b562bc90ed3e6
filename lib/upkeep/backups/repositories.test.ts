import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { doctor, repair, restoreBackup, siteOf, takeBackup } from "@/lib/api/operations";
import { blobPath } from "@/lib/cards/attachments";
import { put, select } from "@/lib/testing/backups/install";
import { createFleet } from "@/lib/testing/workers/fleet";
import { createShop } from "@/lib/testing/workers/shop";
import { tempFolder } from "@/lib/testing/world";

const ROUNDS = "if [ -e a.txt ]; then ls > seen.txt; else echo a > a.txt; fi";

test("on a new machine no landing starts by itself, and cards go on from their parcels", async () => {
  const old = await createShop();
  const clone = tempFolder();
  old.repo.git("clone", "--no-local", ".", clone);
  const { stop } = await old.dispatch();
  const [queued, sentBack] = await Promise.all([old.work("echo b > b.txt"), old.work(ROUNDS)]);
  await stop();
  await old.reviewer.call("cards.approve", { id: queued.id, merge: true, wait: false });
  const { path } = await takeBackup(siteOf(old.env, old.clock), { kind: "manual" });

  const parcel = blobPath(old.app.home, String(select(old.app.home.database, "SELECT sha256 FROM Parcel")[0]));
  rmSync(parcel);
  expect(await repair(siteOf(old.env, old.clock))).toMatchObject({ status: "repaired" });
  expect(existsSync(parcel)).toBe(true);

  for (const gone of [old.env.XDG_STATE_HOME, old.repo.path]) rmSync(gone, { recursive: true });
  const env = { MUSTER_HOME: join(tempFolder(), "home"), XDG_STATE_HOME: tempFolder() };
  await restoreBackup(siteOf(env, old.clock), path);
  const fleet = createFleet(env);
  expect((await fleet.show(queued.id)).task).toMatchObject({ status: "review", landing: null });
  const { findings } = await doctor(siteOf(fleet.env, fleet.clock));
  expect(findings.filter(({ check }) => ["git", "checkouts", "repositories"].includes(check))).toMatchObject([
    { level: "ok" },
    { level: "ok", message: expect.stringContaining(env.XDG_STATE_HOME) },
    { level: "warning", message: expect.stringContaining(`${old.repo.path} is not there`) },
  ]);

  await fleet.dispatch();
  await fleet.owner.call("repos.update", { name: queued.task.repo, location: clone });
  await fleet.owner.call("fleet.resume", { all: true });
  const reviewer = fleet.as(old.reviewer.token);
  await reviewer.call("cards.requestChanges", { id: sentBack.id, reason: "More" });
  await fleet.until(async () => (await fleet.show(sentBack.id)).handoffs.length === 2);
  await fleet.reaches(sentBack.id, "review");
  for (const { id } of [queued, sentBack]) await reviewer.call("cards.approve", { id, merge: true });
  expect(readdirSync(clone).sort()).toEqual([".git", "README.md", "a.txt", "b.txt", "seen.txt"]);
});

test("when the data folder has moved, a card takes its uncommitted files along", async () => {
  const old = await createShop();
  const { stop } = await old.dispatch();
  const { id, task } = await old.work(ROUNDS);
  await stop();
  writeFileSync(join(task.workspace_path, "draft.txt"), "Not handed off");
  old.app.database.close();
  const moved = join(tempFolder(), "moved");
  renameSync(old.app.home.root, moved);

  const fleet = createFleet({ MUSTER_HOME: moved, XDG_STATE_HOME: old.env.XDG_STATE_HOME });
  await fleet.dispatch();
  await fleet.owner.call("cards.requestChanges", { id, reason: "More" });
  await fleet.released(id, (await fleet.show(id)).runs.filter((run) => run.ended_at !== null).length + 1);
  const { workspace_path: path } = (await fleet.show(id)).task;
  expect(path).not.toBe(task.workspace_path);
  expect(readFileSync(join(path, "seen.txt"), "utf8")).toMatch(/a\.txt\ndraft\.txt/);
});

test("doctor names a git that is too old", async () => {
  const PATH = tempFolder();
  put(join(PATH, "git"), "#!/bin/sh\necho git version 2.37.9\n", 0o700);
  const { findings } = await doctor(siteOf({ PATH, MUSTER_HOME: tempFolder(), XDG_STATE_HOME: tempFolder() }));
  expect(findings).toContainEqual(
    expect.objectContaining({ message: "git is 2.37.9, which is too old to land work." }),
  );
});
