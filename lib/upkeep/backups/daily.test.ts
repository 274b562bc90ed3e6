import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkHealth } from "@/lib/api/operations";
import { type BackupView, DEFAULT_BACKUP_SETTINGS, expiredBackups, nextBackupAt } from "@/lib/model/backups";
import { filledInstall } from "@/lib/testing/backups/install";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { startTicks } from "@/workers/worker-loop";
import { DailyBackups, LATE_GRACE_SECONDS, LOOK_SECONDS, type TakeElsewhere, TIME_LIMIT_SECONDS } from "./daily";
import { takeBackup } from "./take";

const HOUR = 3600;
const DAY = 24 * HOUR;

/** The clock starts at 09:00 UTC. */
async function withDailyBackups(instead?: TakeElsewhere) {
  const world = await filledInstall();
  const { app, clock, site } = world;
  app.log.level = "silent";
  const admin = await world.person("ann", "admin");
  const take: TakeElsewhere = instead ?? (async (kind) => void (await takeBackup(site, { kind })));
  onTestFinished(startTicks(app, [(_, { tasks }) => new DailyBackups(app, take, tasks.signal)]));
  const asleep = () => clock.timerIn(LOOK_SECONDS);
  await asleep();
  return {
    ...world,
    state: () => admin.call("backups.show", {}),
    inbox: async () => (await admin.call("attention.list", {})).items.filter(({ kind }) => kind === "alert"),
    async pass(seconds: number) {
      clock.advance(seconds);
      await asleep();
    },
  };
}

test("a backup is taken at its hour each day, and old ones go, but not those taken by hand", async () => {
  const { pass, state, json } = await withDailyBackups();
  await json(["backup", "set", "--keep-days", "2", "--keep-weeks", "0"]);
  await pass(17 * HOUR);
  expect(await state()).toMatchObject({ condition: "pending", backups: [] });
  await json(["backup"]);
  for (const seconds of [HOUR, DAY, DAY]) await pass(seconds);

  const { condition, backups } = await state();
  expect(condition).toBe("ok");
  expect(backups.map(({ name }) => name)).toEqual([
    "20300110T030000000Z-daily",
    "20300109T030000000Z-daily",
    "20300108T020000000Z-manual",
  ]);
});

test("a failure turns health red and tells an admin, until the next try succeeds", async () => {
  const { pass, json, folder, inbox, app, state } = await withDailyBackups();
  const disk = join(folder, "disk");
  mkdirSync(disk);
  await json(["backup", "set", "--folder", disk]);
  rmSync(disk, { recursive: true });

  await pass(18 * HOUR);
  expect(await checkHealth(app)).toMatchObject({ status: "red", backup: "failed" });
  expect(await inbox()).toMatchObject([{ title: "The backup failed", detail: expect.stringContaining(disk) }]);

  mkdirSync(disk);
  await pass(HOUR);
  expect(await state()).toMatchObject({ condition: "ok", backups: [{ path: expect.stringContaining(disk) }] });
  expect(await inbox()).toEqual([]);
});

test("a backup that hangs is reported late, then stopped, and the next one runs", async () => {
  let tries = 0;
  const { clock, pass, inbox, until, state } = await withDailyBackups((_kind, signal) => {
    tries += 1;
    return new Promise((_resolve, reject) => signal.addEventListener("abort", reject));
  });
  clock.advance(2 * DAY);
  await clock.elapse(LATE_GRACE_SECONDS);
  await until(async () => (await inbox())[0]?.title === "The daily backup is late");
  expect((await state()).condition).toBe("late");

  await pass(TIME_LIMIT_SECONDS);
  expect(await inbox()).toMatchObject([{ detail: "The backup was stopped after 4h." }]);
  clock.advance(HOUR);
  await clock.timerIn(TIME_LIMIT_SECONDS);
  expect(tries).toBe(2);
});

test("a late backup leaves health's `ok` alone", async () => {
  const world = await filledInstall();
  await world.json(["backup"]);
  world.clock.advance(DAY + 2 * HOUR + 1);
  await scriptedRunner(world);
  expect(await checkHealth(world.app)).toMatchObject({ ok: true, status: "red", backup: "late" });
  await world.json(["backup", "set", "--daily", "off"]);
  expect(await checkHealth(world.app)).toMatchObject({ ok: true, status: "green", backup: "off" });
});

test("one that is asked for is taken at once, even with the daily one off", async () => {
  const world = await withDailyBackups();
  await world.json(["backup", "set", "--daily", "off"]);
  await world.pass(3 * DAY);
  await refused(world.owner.call("backups.request", {}), "conflict", "not running");
  await scriptedRunner(world);
  expect(await world.owner.call("backups.request", {})).toMatchObject({ running: true, backups: [] });
  await world.until(async () => (await world.state()).backups[0]?.kind === "manual");
});

test("a folder that cannot hold backups is refused", async () => {
  const { owner, home, folder } = await filledInstall();
  await refused(owner.call("backups.update", { folder: "near" }), "invalid", "absolute");
  await refused(owner.call("backups.update", { folder: home.path("scripts") }), "invalid", "inside the data folder");
  await refused(owner.call("backups.update", { folder: join(folder, "none") }), "invalid", "is not a folder");
});

test("retention keeps days and weeks that have a backup, however long ago", () => {
  const sunday = Date.UTC(2030, 0, 6, 3) / 1000;
  const backups = Array.from(
    { length: 60 },
    (_, age) => ({ kind: "daily", created_at: sunday - age * DAY }) as BackupView,
  );
  const expired = expiredBackups(backups, DEFAULT_BACKUP_SETTINGS);
  const ages = backups.flatMap((backup, age) => (expired.includes(backup) ? [] : age));
  expect(ages).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 14, 21]);
});

test("a clock that is set back does not put the next backup off", () => {
  const record = { since: 400 * DAY, proven_at: 400 * DAY, failure: null };
  expect(nextBackupAt(DEFAULT_BACKUP_SETTINGS, record, 30 * DAY)).toBe(30 * DAY);
});
