import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { latestBackup } from "@/lib/platform/system/backup-catalog";
import { readIfPresent } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { createWorld } from "@/lib/testing/world";
import { pendingSql, schemaFile } from "@/scripts/schema-diff.mjs";
import { backUpDatabase } from "./backup";
import { MIGRATIONS } from "./generated/migrations";
import { prepareDatabase } from "./prepare";
import { TRIGGERS } from "./triggers";

const now = new Date("2030-01-07T09:00:00Z");
const schema = readFileSync(schemaFile, "utf8");

async function closedInstall() {
  const world = createWorld();
  await world.card({ title: "Kept" });
  await world.app.database.close();
  query(world.app.home.database, "PRAGMA wal_checkpoint(TRUNCATE)");
  return world.app.home;
}

function query(file: string, sql: string) {
  const sqlite = new Sqlite(file);
  try {
    const statement = sqlite.prepare(sql);
    return statement.reader ? statement.pluck().all() : statement.run();
  } finally {
    sqlite.close();
  }
}

const upgrade = (home: Home, ...steps: string[]) =>
  prepareDatabase(home, { now, migrations: [...MIGRATIONS, ...steps.map((sql) => ({ name: "next", sql }))] });

test("the migrations match the Prisma schema", async () => {
  expect(await pendingSql()).toBeNull();
});

test("a changed schema needs a migration, which runs after a backup and keeps rows, counts and triggers", async () => {
  const sql = await pendingSql(schema.replace("model Card {", "model Card {\n  shade Int @default(7)"));
  expect(sql).toContain('DROP TABLE "Card"');
  const home = await closedInstall();

  upgrade(home, sql as string);

  expect(query(home.database, "SELECT title || shade FROM Card")).toEqual(["Kept7"]);
  expect(query(home.database, "SELECT sum(count) FROM Tally")).toEqual([1]);
  expect(query(home.database, "SELECT name FROM sqlite_schema WHERE type = 'trigger'")).toEqual(Object.keys(TRIGGERS));
  const backup = latestBackup(home) as string;
  expect(query(backup, "PRAGMA user_version")).toEqual([MIGRATIONS.length]);
  expect(query(backup, "SELECT title FROM Card")).toEqual(["Kept"]);

  upgrade(home, sql as string);
  expect(readdirSync(home.backups)).toHaveLength(1);
});

test.each([
  ["is not SQL", "NONSENSE", "syntax error"],
  ["breaks a reference", "DELETE FROM Board", "pointing at nothing"],
])("a migration that %s changes nothing, nor does the one before it", async (_name, sql, cause) => {
  const home = await closedInstall();
  const before = readFileSync(home.database);

  expect(() => upgrade(home, "UPDATE Card SET title = 'Lost'", sql)).toThrow(new RegExp(`is as it was.*${cause}`));

  expect(query(home.database, "SELECT title FROM Card")).toEqual(["Kept"]);
  expect(readFileSync(home.database).equals(before)).toBe(true);
});

const DAMAGE: [string, (file: string) => unknown, string][] = [
  ["missing", (file) => rmSync(file), "is missing"],
  ["empty", (file) => truncateSync(file), "is empty"],
  ["overwritten", (file) => writeFileSync(file, "not a database ".repeat(500)), "is damaged"],
  ["cut short", (file) => truncateSync(file, 20_000), "is damaged"],
  ["corrupt in the middle", (file) => writeFileSync(file, readFileSync(file).fill(0xff, 8192, 24_576)), "is damaged"],
  ["another program's", (file) => query(file, "PRAGMA application_id = 7"), "is not a Muster database"],
];

test.each(DAMAGE)("a database that is %s is refused untouched, naming the latest backup", async (_name, harm, says) => {
  const home = await closedInstall();
  backUpDatabase(home, new Date(0), "older");
  const latest = backUpDatabase(home, now, "newer");
  harm(home.database);
  const bytes = () => existsSync(home.database) && readFileSync(home.database, "base64");
  const before = bytes();

  expect(() => prepareDatabase(home, { now })).toThrow(new RegExp(`${says}.*The latest backup is ${latest}`));

  expect(bytes() === before).toBe(true);
});

test("a database from a newer version is refused untouched", async () => {
  const home = await closedInstall();
  upgrade(home, "CREATE TABLE Later (id)");
  const before = readFileSync(home.database);

  expect(() => prepareDatabase(home, { now })).toThrow("written by a newer version");

  expect(readFileSync(home.database).equals(before)).toBe(true);
});

test("the log beside an emptied database is kept", async () => {
  const home = await closedInstall();
  truncateSync(home.database);
  writeFileSync(`${home.database}-wal`, "the last commits");

  expect(() => prepareDatabase(home, { now })).toThrow("There is no backup");

  expect(readIfPresent(`${home.database}-wal`)).toBe("the last commits");
});

test("a restored backup gets its write-ahead log again", async () => {
  const home = await closedInstall();
  const backup = backUpDatabase(home, now, "test");
  for (const suffix of ["", "-wal", "-shm"]) rmSync(home.database + suffix, { force: true });
  copyFileSync(backup, home.database);

  prepareDatabase(home, { now });

  expect(query(home.database, "PRAGMA journal_mode")).toEqual(["wal"]);
  expect(query(home.database, "SELECT title FROM Card")).toEqual(["Kept"]);
});
