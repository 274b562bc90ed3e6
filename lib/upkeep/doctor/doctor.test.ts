import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { blobPath } from "@/lib/cards/attachments";
import { filledInstall, put, select, tamper } from "@/lib/testing/backups/install";
import { brokenInvariants } from "@/lib/testing/invariants";
import { refused } from "@/lib/testing/refusals";
import { attach, cardIn, downloadText } from "@/lib/testing/staging";

type Install = Awaited<ReturnType<typeof filledInstall>>;

async function report({ muster }: Install, verb: string, env = {}) {
  const { code, stdout, stderr } = await muster([verb, "--json"], { env });
  expect(stderr).toBe("");
  return { code, ...JSON.parse(stdout) };
}

async function problems(install: Install, env = {}) {
  const { findings, code } = await report(install, "doctor", env);
  const found = findings.filter(({ level }: { level: string }) => level === "problem");
  expect(code).toBe(found.length > 0 ? 1 : 0);
  return found.map(({ message, fix }: Record<string, string>) => `${message} ${fix}`);
}

/** The index then lacks the rows that change while it claims to be a partial one. */
function damageIndex(file: string) {
  const redefine = (sql: string) =>
    tamper(file, `PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = ${sql} WHERE name = 'Card_wakeAt_idx'`);
  redefine("sql || ' WHERE 0'");
  tamper(file, "REINDEX Card_wakeAt_idx");
  redefine("replace(sql, ' WHERE 0', '')");
}

test("a sound install needs no repair, in Hermes' words, and has no problem", async () => {
  const install = await filledInstall();
  const { code, ...printed } = await report(install, "repair");
  expect(code).toBe(0);
  expect(Object.entries(printed).slice(0, 6)).toEqual([
    ["status", "ok"],
    ["db_path", install.home.database],
    ["messages", ["ok"]],
    ["post_repair_messages", []],
    ["backup_path", null],
    ["reindexed", []],
  ]);
  expect(await problems(install)).toEqual([]);
});

test("a damaged index is rebuilt, and the copy that is kept still has the damage", async () => {
  const install = await filledInstall();
  await install.close();
  damageIndex(install.home.database);
  expect(await problems(install)).toEqual([expect.stringContaining("rebuilds the index")]);
  expect((await install.muster(["backup"])).stderr).toContain("damaged");

  const { backup_path, ...repaired } = await report(install, "repair");

  expect(repaired).toMatchObject({
    code: 0,
    status: "repaired",
    reindexed: ["Card_wakeAt_idx"],
    post_repair_messages: ["ok"],
  });
  expect(select(backup_path, "PRAGMA integrity_check")).not.toEqual(["ok"]);
});

test("a damaged search index is rebuilt", async () => {
  const install = await filledInstall();
  await install.close();
  tamper(
    install.home.database,
    "INSERT INTO SearchText (rowid, tokens) VALUES (1, 'kept'); UPDATE SearchText_content SET c0 = 'lost'",
  );
  expect(await report(install, "repair")).toMatchObject({ status: "repaired", reindexed: ["SearchText"] });
});

test.each([
  ["in its pages", (bytes: Buffer) => bytes.fill(0xff, 8192, 24_576)],
  ["beyond recognition", () => Buffer.from("rubbish ".repeat(999))],
  ["down to nothing", () => Buffer.alloc(0)],
])("a database damaged %s is copied and left alone, and the backup is named", async (_name, harm) => {
  const install = await filledInstall();
  const { database } = install.home;
  const { path } = await install.json(["backup"]);
  await install.close();
  tamper(database, "PRAGMA wal_checkpoint(TRUNCATE)");
  put(database, harm(readFileSync(database)));
  const before = readFileSync(database);

  const result = await report(install, "repair");

  expect(result).toMatchObject({ code: 1, status: "corrupt", latest_backup: path, rules_checked: false });
  expect(readFileSync(result.backup_path).subarray(100).equals(before.subarray(100))).toBe(true);
  expect(await problems(install)).toEqual([expect.stringMatching(/is damaged.*muster restore latest/)]);
  expect(readFileSync(database).equals(before)).toBe(true);
});

test("what follows from other rows is mended, and what does not is named", async () => {
  const install = await filledInstall();
  const { home } = install;
  const [review, early, unlinked, done] = [
    await cardIn(install, "review"),
    await cardIn(install, "ready"),
    await cardIn(install, "todo"),
    await cardIn(install, "done"),
  ];
  await install.owner.call("cards.archive", { id: await cardIn(install, "running") });
  tamper(
    home.database,
    `UPDATE Tally SET count = 9; DELETE FROM Attention WHERE cardId = '${review}'; UPDATE AttentionTally SET count = 9;
    DROP TRIGGER event_kept; DROP INDEX Card_wakeAt_idx; UPDATE Run SET leaseExpiresAt = 1;
    UPDATE Card SET stoppingRunId = 1 WHERE id = '${done}'; DELETE FROM Link;
    INSERT INTO Link VALUES ('${review}', '${early}', 'gates')`,
  );
  expect(await problems(install)).toHaveLength(8);

  const { code, status, mended, unmended, backup_path } = await report(install, "repair");

  const left = "a card in todo has an unfinished parent, or is a reference";
  expect([code, status, mended.length]).toEqual([1, "corrupt", 7]);
  expect(unmended).toEqual([{ rule: left, culprits: [unlinked] }]);
  expect(brokenInvariants(home)).toEqual([`${left}: ${unlinked}`]);
  expect([await install.status(early), await install.status(unlinked)]).toEqual(["todo", "todo"]);
  expect(select(backup_path, "SELECT DISTINCT count FROM Tally")).toEqual([9]);
});

test("a damaged attachment comes back from a backup, if one has it", async () => {
  const install = await filledInstall();
  const { home, file, kept } = install;
  const { path } = await install.json(["backup"]);
  put(blobPath(home, file.sha256), "the notez");
  await refused(downloadText(install.owner, file.id), "conflict", "notes.txt is damaged");
  expect(await problems(install)).toEqual([expect.stringContaining(`${kept.id}/notes.txt`)]);

  const { status, backup_path } = await report(install, "repair");
  expect(status).toBe("repaired");
  expect(await downloadText(install.owner, file.id)).toBe("the notes");
  expect(readFileSync(join(dirname(backup_path), "damaged-files", file.sha256), "utf8")).toBe("the notez");

  for (const lost of [path, blobPath(home, file.sha256)]) rmSync(lost, { recursive: true });
  expect(await report(install, "repair")).toMatchObject({
    code: 1,
    unmended: [{ culprits: [`${kept.id}/notes.txt`] }],
    remedy: expect.stringContaining("Attaching the same file again"),
  });
  await attach(install.owner, kept.id, "again.txt", "the notes");
  expect(await report(install, "repair")).toMatchObject({ code: 0, status: "ok" });
});

test("a missing index that references depend on is rebuilt, by a repair and in a restore", async () => {
  const install = await filledInstall();
  const { home, json } = install;
  await install.close();
  tamper(home.database, "DROP INDEX Card_id_key");
  expect(await problems(install)).toEqual([expect.stringMatching(/Card_id_key.*muster repair/)]);
  const { path } = await json(["backup", "--to", join(install.folder, "elsewhere")]);

  expect(await report(install, "repair")).toMatchObject({
    status: "repaired",
    mended: [{ culprits: ["Card_id_key"] }],
  });
  await json(["restore", path]);
  expect(await report(install, "repair")).toMatchObject({ status: "ok" });
});

test("when the last backup cannot be read, an older one is not taken for the latest", async () => {
  const install = await filledInstall();
  const { json, muster, clock } = install;
  const older = await json(["backup"]);
  clock.advance(60);
  put(join((await json(["backup"])).path, "backup.json"), "{");
  await install.close();

  expect(await problems(install)).toEqual([expect.stringContaining("The last backup cannot be found")]);
  expect((await muster(["backup", "list"])).stderr).toContain("The last backup cannot be found");
  expect(await muster(["restore", "latest"])).toMatchObject({ code: 1, stderr: expect.stringContaining(older.name) });
  expect(await json(["restore", older.name])).toMatchObject({ cards: 1 });
});

test("neither makes a data folder that is not there", async () => {
  const install = await filledInstall();
  const env = { MUSTER_HOME: join(install.folder, "none") };
  expect(await report(install, "repair", env)).toMatchObject({ code: 0, status: "missing" });
  expect(await problems(install, env)).toEqual([expect.stringContaining("There is no data folder")]);
  expect(existsSync(env.MUSTER_HOME)).toBe(false);
});

test("doctor gives each finding a fix, and goes on past those that stop a check", async () => {
  const install = await filledInstall();
  const { home, json, clock } = install;
  await json(["lanes", "add", "coder", "--kind", "codex", "--pass-env", "SOME_KEY"]);
  await json(["backup"]);
  clock.advance(3 * 86_400);
  chmodSync(home.root, 0o755);
  const { stdout } = await install.muster(["doctor"]);
  for (const says of [/chmod 700/, /is 3d old/, /needs codex-acp/, /passes on SOME_KEY/, /no admin/, /no git/]) {
    expect(stdout).toMatch(says);
  }

  await install.close();
  rmSync(home.database);
  expect(await report(install, "repair")).toMatchObject({ code: 1, status: "missing" });
  put(home.path("backup-settings.json"), "{");
  expect(await problems(install)).toEqual([
    expect.stringContaining("is missing, though"),
    expect.stringContaining("backup-settings.json cannot be read"),
  ]);
});
