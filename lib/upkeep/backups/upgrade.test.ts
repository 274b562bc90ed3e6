import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { repair, restoreBackup, siteOf } from "@/lib/api/operations";
import { CURRENT_FORMAT } from "@/lib/platform/db";
import { latestBackup } from "@/lib/platform/system/backup-catalog";
import { select, tamper } from "@/lib/testing/backups/install";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { downloadText } from "@/lib/testing/staging";
import { createWorld, tempFolder } from "@/lib/testing/world";

const FIRST = join(import.meta.dirname, "../../testing/backups/format-1");

function firstDataFolder() {
  const root = join(tempFolder(), "home");
  cpSync(FIRST, root, { recursive: true, filter: (path) => !path.endsWith(".sql") });
  const database = join(root, "muster.db");
  tamper(database, readFileSync(join(FIRST, "muster.sql"), "utf8"));
  return { root, database };
}

function tablesOf(file: string) {
  const sqlite = new Sqlite(file, { readonly: true });
  const names = sqlite.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const rowsOf = (name) => sqlite.prepare(`SELECT * FROM "${name}" ORDER BY 1`).all();
  const tables = Object.fromEntries(names.map((name) => [name, rowsOf(name)]));
  sqlite.close();
  return tables;
}

test("a filled data folder from the first schema opens with every row and file", async () => {
  const { root, database } = firstDataFolder();
  const { sqlite_sequence: counters, ...before } = tablesOf(database);
  expect(select(database, "PRAGMA user_version")).toEqual([1]);
  expect(Object.keys(before).filter((name) => before[name].length === 0)).toEqual([]);

  const world = createWorld({ MUSTER_HOME: root });

  expect(select(database, "PRAGMA user_version")).toEqual([CURRENT_FORMAT]);
  expect(tablesOf(database)).toMatchObject({ ...before, sqlite_sequence: expect.arrayContaining(counters) });
  const files = readdirSync(FIRST, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith(".sql"))
    .map((entry) => relative(FIRST, join(entry.parentPath, entry.name)));
  expect(files).toHaveLength(7);
  for (const file of files) expect(readFileSync(join(root, file))).toEqual(readFileSync(join(FIRST, file)));
  expect(await repair(siteOf(world.env, world.clock))).toMatchObject({ status: "ok", rules_checked: true });
});

test("its people sign in, its evidence is served, and its work goes on where it stopped", async () => {
  const world = createWorld({ MUSTER_HOME: firstDataFolder().root });
  world.clock.advance(86_400);
  const { session } = await world.owner.call("sessions.signIn", { name: "admin", password: "a password of format 1" });
  const admin = world.as(session);

  const [{ id }] = (await admin.call("review.queue", { board: "ops" })).items;
  const { task, comments, handoffs, runs } = await world.show(id);
  expect(task).toMatchObject({ title: "Count the quinces 🍐", body: 'It\'s "all" of them;\r\nevery one.' });
  expect(comments.map(({ body }) => body)).toContain("The medlars too");
  const artifacts = handoffs.flatMap((handoff) => handoff.artifacts);
  expect(await Promise.all(artifacts.map((file) => downloadText(admin, file.attachment_id)))).toEqual([
    "north,12\n",
    "north,12\nsouth,30\n",
  ]);
  expect((await admin.call("runs.log", { run_id: runs[0].id })).text).toContain("The first try broke");
  expect((await admin.call("attention.list", { board: "ops" })).total).toBe(1);

  await admin.call("cards.approve", { id, hash: handoffs.at(-1).hash });
  const next = await (await scriptedRunner(world)).next();
  expect((await world.show(next.cardId)).task.title).toBe("Report the count");
  expect((await next.turn()).files).toMatchObject([{ path: `${id}/count.csv` }]);
});

test("the backup from before its upgrade restores", async () => {
  const world = createWorld({ MUSTER_HOME: firstDataFolder().root });
  const { home } = world.app;
  await world.card({ title: "After the upgrade" });
  await world.app.database.close();
  const backup = latestBackup(home) as string;
  expect(select(backup, "PRAGMA user_version")).toEqual([1]);

  await restoreBackup(siteOf(world.env, world.clock), backup);

  const titles = "SELECT title FROM Card ORDER BY seq";
  expect(select(home.database, titles)).toEqual(select(backup, titles));
});
