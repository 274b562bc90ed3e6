// A release's recorded installs: data folders as its users had them, unpacked afresh for each test.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import Sqlite from "better-sqlite3";
import { tempFolder } from "../world";

/** Installs are recorded under this folder, and the paths that they store are rewritten when they are unpacked. */
export const RECORDED_AT = "/tmp/muster-release";

export const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

export function inRelease(release: string, file: string) {
  return join(import.meta.dirname, release, file);
}

export function unpack(release: string) {
  const root = tempFolder();
  execFileSync("tar", ["-xzf", inRelease(release, "installs.tar.gz"), "--no-same-owner", "-C", root]);
  for (const home of ["everything", "working"]) relocateRows(join(root, home, "muster.db"), root);
  for (const file of filesUnder(root).filter((path) => /(^|\/)(\.git|gitdir)$/.test(path))) {
    const path = join(root, file);
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(RECORDED_AT, root));
  }
  const facts = JSON.parse(readFileSync(join(root, "facts.json"), "utf8").replaceAll(RECORDED_AT, root));
  return { root, facts };
}

export function filesUnder(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}

/** Every table that holds what users stored. The search index is left out, since it is made from the others. */
export function rowsOf(file: string) {
  const sqlite = new Sqlite(file, { readonly: true });
  const rows = (name) => sqlite.prepare(`SELECT * FROM "${name}" ORDER BY 1`).all();
  const tables = Object.fromEntries(tablesOf(sqlite).map((name) => [name, rows(name)]));
  sqlite.close();
  return tables;
}

function tablesOf(sqlite) {
  const query = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY name";
  return sqlite.prepare(query).pluck().all();
}

/** The triggers forbid changing events and hand-offs, so they are lifted meanwhile. */
function relocateRows(file: string, root: string) {
  const sqlite = new Sqlite(file);
  const triggers = sqlite.prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'").all();
  sqlite.transaction(() => {
    for (const { name } of triggers) sqlite.exec(`DROP TRIGGER "${name}"`);
    for (const table of tablesOf(sqlite)) {
      for (const { name } of sqlite.pragma(`table_info("${table}")`).filter(({ type }) => type === "TEXT")) {
        const update = `UPDATE "${table}" SET "${name}" = replace("${name}", :old, :root) WHERE instr("${name}", :old)`;
        sqlite.prepare(update).run({ old: RECORDED_AT, root });
      }
    }
    for (const { sql } of triggers) sqlite.exec(sql);
  })();
  sqlite.close();
}
