import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { authenticate } from "@/lib/api/operations";
import { blobPath } from "@/lib/cards/attachments";
import { Home } from "@/lib/platform/system/home";
import { share } from "@/lib/platform/system/locks";
import { sha256 } from "@/lib/platform/system/random";
import { filledInstall, put, select } from "@/lib/testing/backups/install";
import { brokenInvariants } from "@/lib/testing/invariants";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { attach, downloadText } from "@/lib/testing/staging";
import { objectPath } from "./listing";

const titles = (file: string) => select(file, "SELECT title FROM Card ORDER BY seq");
const modeOf = (path: string) => statSync(path).mode & 0o777;

test("a backup restores into another folder with its files, modes and links, and without the owner's key", async () => {
  const { json, home, folder, file, reopen } = await filledInstall();
  symlinkSync("report.sh", home.path("scripts", "latest.sh"));
  const backup = await json(["backup"]);
  expect(backup).toMatchObject({ kind: "manual", cards: 1, files: 2, copied_files: 2 });
  expect([modeOf(backup.path), modeOf(join(backup.path, "muster.db"))]).toEqual([0o700, 0o600]);
  expect(existsSync(objectPath(backup.path, sha256(readFileSync(home.ownerKeyFile, "utf8"))))).toBe(false);

  const other = new Home(join(folder, "other"));
  const restored = await json(["restore", home.backups], { env: { MUSTER_HOME: other.root } });

  expect(restored).toMatchObject({ backup: backup.path, replaced: null, revocations_kept: false });
  expect(await downloadText(reopen(other).owner, file.id)).toBe("the notes");
  expect([modeOf(other.root), modeOf(other.path("scripts", "report.sh"))]).toEqual([0o700, 0o750]);
  expect(readlinkSync(other.path("scripts", "latest.sh"))).toBe("report.sh");
});

test("only what changed is copied again, and a copy that has decayed is not passed on", async () => {
  const { json, home, clock, owner, kept, file } = await filledInstall();
  const first = await json(["backup"]);
  await attach(owner, kept.id, "more.txt", "more");
  put(home.path("scripts", "report.sh"), "#!/bin/sh\necho ho\n");
  clock.advance(60);
  const second = await json(["backup"]);
  const inode = (backup: { path: string }) => statSync(objectPath(backup.path, file.sha256)).ino;
  expect(second).toMatchObject({ files: 3, copied_files: 2 });
  expect(inode(second)).toBe(inode(first));
  expect(inode(second)).not.toBe(statSync(blobPath(home, file.sha256)).ino);

  put(objectPath(second.path, file.sha256), "the notez");
  clock.advance(60);
  expect(await json(["backup"])).toMatchObject({ files: 3, copied_files: 1 });
  for (const { path } of [first, second]) rmSync(path, { recursive: true });
  expect(await json(["backup", "verify"])).toMatchObject({ files: 3 });
});

test("an attachment that is already lost is reported, and does not stop the backup", async () => {
  const { muster, home, file } = await filledInstall();
  put(blobPath(home, file.sha256), "the notez");
  expect(await muster(["backup"])).toMatchObject({ code: 0, stderr: expect.stringContaining("lacks 1 attachment") });
});

test("a restore keeps what it replaces, which can be restored in its turn", async () => {
  const { json, home, card, close, reopen, owner, clock } = await filledInstall();
  await json(["backup"]);
  const later = await attach(owner, (await card({ title: "Later" })).id, "later.txt", "later");
  put(home.path("skills", "new", "SKILL.md"), "new");
  await close();

  const { replaced } = await json(["restore", "latest"]);
  expect(titles(home.database)).toEqual(["Kept"]);
  expect(existsSync(home.path("skills"))).toBe(false);

  clock.advance(1);
  await json(["restore", replaced]);
  expect(titles(home.database)).toEqual(["Kept", "Later"]);
  expect(readFileSync(home.path("skills", "new", "SKILL.md"), "utf8")).toBe("new");
  expect(await downloadText(reopen().owner, later.id)).toBe("later");
  expect(readdirSync(home.replaced)).toHaveLength(2);
});

test("after a restore nothing runs, no id is used twice, and what was revoked stays revoked", async () => {
  const world = await filledInstall();
  const { json, home, owner } = world;
  await owner.call("lanes.add", { name: "builder", command: "true" });
  const { id } = await world.card({ assignee: "builder" });
  await (await scriptedRunner(world)).next();
  const leaked = await world.person("ann", "admin");
  await json(["backup"]);
  const [token] = await owner.call("tokens.list", { person: "ann" });
  await owner.call("tokens.revoke", { token_id: token?.id ?? 0 });
  await world.card();
  const [lastEvent] = select(home.database, "SELECT max(id) FROM Event") as number[];
  await world.close();

  expect(await json(["restore", "latest"])).toMatchObject({ interrupted: [id], revocations_kept: true });

  const after = world.reopen();
  expect((await after.owner.call("fleet.status", {})).pause?.reason).toContain("a backup was restored");
  const { task, runs } = await after.owner.call("cards.show", { id });
  expect([task.status, runs.map(({ outcome }) => outcome)]).toEqual(["ready", ["interrupted"]]);
  expect(select(home.database, "SELECT marker FROM Run")).toEqual([null]);
  await refused(authenticate(after.app, leaked.token), "unauthenticated", "revoked");
  expect(select(home.database, "SELECT id FROM Event WHERE kind = 'fleet_restored'")[0]).toBeGreaterThan(
    lastEvent ?? 0,
  );
  expect(brokenInvariants(home)).toEqual([]);
});

const HARM: [string, (backup: string) => void, string][] = [
  [
    "a changed database",
    (backup) => put(join(backup, "muster.db"), readFileSync(join(backup, "muster.db")).fill(1, 9000, 9001)),
    "its database has changed",
  ],
  ["no database", (backup) => rmSync(join(backup, "muster.db")), "its database is missing"],
  ["a changed listing", (backup) => put(join(backup, "files.json"), "[]"), "files.json has changed"],
  ["no listing", (backup) => rmSync(join(backup, "files.json")), "files.json is missing"],
  ["no manifest", (backup) => rmSync(join(backup, "backup.json")), "backup.json is missing"],
];

test.each(HARM)("a backup with %s fails its check, and is not restored", async (_name, harm, says) => {
  const { json, muster, home, card, file, close } = await filledInstall();
  const { path } = await json(["backup"]);
  await card({ title: "Later" });
  await close();
  harm(path);
  rmSync(blobPath(home, file.sha256));

  for (const argv of [
    ["backup", "verify", path],
    ["restore", path],
  ]) {
    expect(await muster(argv)).toMatchObject({ code: 1, stderr: expect.stringContaining(says) });
  }
  expect(titles(home.database)).toEqual(["Kept", "Later"]);
  expect(existsSync(home.replaced)).toBe(false);
});

test("a backup with damaged files restores all else, and names what is lost", async () => {
  const { json, muster, home, file, kept, folder, close, clock, reopen } = await filledInstall();
  const log = join("logs", "default", "1", "000000.log");
  put(home.path(log), "the log");
  await json(["backup"]);
  clock.advance(60);
  const { path } = await json(["backup"]);
  await close();
  put(objectPath(path, sha256("the log")), "the lug");
  expect(await muster(["backup", "verify"])).toMatchObject({ code: 1, stderr: expect.stringContaining(log) });

  // The data folder still has the log, so nothing is lost here, and the next backup is whole.
  expect(await json(["restore", path])).toMatchObject({ damaged_files: [log], lost_files: [] });
  expect(readFileSync(home.path(log), "utf8")).toBe("the log");
  const next = await json(["backup", "--to", join(folder, "elsewhere")]);
  expect(await json(["backup", "verify", next.path])).toMatchObject({ damaged_files: [] });

  const other = new Home(join(folder, "other"));
  for (const backup of readdirSync(home.backups)) {
    put(objectPath(join(home.backups, backup), sha256("the log")), "the lug");
    rmSync(objectPath(join(home.backups, backup), file.sha256));
  }
  const { code, stdout, stderr } = await muster(["restore", path], { env: { MUSTER_HOME: other.root } });
  expect([code, stdout]).toEqual([0, expect.stringContaining("1 card and 1 file (2 lost)")]);
  for (const name of [log, `notes.txt of ${kept.id}`])
    expect(stderr).toContain(`${name} is missing or damaged. No whole copy was found`);
  expect([existsSync(other.path(log)), existsSync(other.path("scripts", "report.sh"))]).toEqual([false, true]);
  expect((await reopen(other).owner.call("cards.show", { id: kept.id })).task.title).toBe("Kept");
});

test("a listing that leads out of the data folder is refused", async () => {
  const { json, muster, close } = await filledInstall();
  const { path } = await json(["backup"]);
  await close();
  const listing = readFileSync(join(path, "files.json"), "utf8").replace("scripts/report.sh", "scripts/../../out");
  const manifest = JSON.parse(readFileSync(join(path, "backup.json"), "utf8"));
  put(join(path, "files.json"), listing);
  put(join(path, "backup.json"), JSON.stringify({ ...manifest, listing_sha256: sha256(listing) }));
  expect((await muster(["restore", path])).stderr).toContain("not part of a data folder");
});

test("a damaged database is not backed up, is replaced by a restore, and is kept as it was", async () => {
  const { json, muster, home, close } = await filledInstall();
  await json(["backup"]);
  await close();
  put(home.database, "rubbish ".repeat(1000));
  expect((await muster(["backup"])).stderr).toContain("the database is damaged");
  expect(readdirSync(home.backups)).toHaveLength(1);

  const { replaced } = await json(["restore", "latest"]);

  expect(titles(home.database)).toEqual(["Kept"]);
  expect(readFileSync(join(replaced, "muster.db"), "utf8")).toBe("rubbish ".repeat(1000));
});

test("a restore is refused while another program has the database open, or a backup is under way", async () => {
  const { json, muster, home } = await filledInstall();
  await json(["backup"]);
  const release = share(home, "maintenance", "backup");
  expect((await muster(["restore", "latest"])).stderr).toContain("is under way");
  release();
  expect((await muster(["restore", "latest"])).stderr).toContain("another program has the database open");
  expect((await json(["status"])).pause).toBeNull();
});

test("only the owner works on the data folder", async () => {
  const { muster, person } = await filledInstall();
  const env = { MUSTER_TOKEN: (await person("ann", "admin")).token };
  for (const argv of [["restore", "latest"], ["backup", "--to", "x"], ["backup", "verify"], ["repair"], ["doctor"]]) {
    expect((await muster(argv, { env })).stderr).toContain("acts as the owner");
    expect((await muster(argv, { underWorker: true })).stderr).toContain("A worker may not");
  }
});
