// Compares the migrations with the Prisma schema, through the WebAssembly build of Prisma's schema engine.
// That is an internal API, which is why package.json pins it to the engine version of the Prisma release.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import Sqlite from "better-sqlite3";

const root = fileURLToPath(new URL("..", import.meta.url));
export const migrationsFolder = join(root, "prisma/migrations");
export const schemaFile = join(root, "prisma/schema.prisma");

/** Prisma cannot describe an FTS5 table, or the tables in which it keeps its data. */
const SEARCH_TABLES = ["SearchTitles", "SearchText"].flatMap((table) =>
  ["", "_data", "_idx", "_content", "_docsize", "_config"].map((suffix) => table + suffix),
);

const wasm = readFileSync(join(root, "node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm"));
const glue = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (bindings));
const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": glue });
glue.__wbg_set_wasm?.(instance.exports);
/** @type {Function} */ (instance.exports.__wbindgen_start)();

/** @returns {string[]} */
export function migrationNames() {
  return readdirSync(migrationsFolder)
    .filter((name) => /^\d{4}_/.test(name))
    .sort();
}

/**
 * @param {string} schema The text of a Prisma schema.
 * @returns {Promise<string | null>} The SQL that takes the migrated database to it, or null if they agree.
 */
export async function pendingSql(schema = readFileSync(schemaFile, "utf8")) {
  const folder = mkdtempSync(join(tmpdir(), "muster-schema-"));
  try {
    const file = join(folder, "migrated.db");
    const sqlite = new Sqlite(file);
    sqlite.pragma("foreign_keys = OFF");
    for (const name of migrationNames())
      sqlite.exec(readFileSync(join(migrationsFolder, name, "migration.sql"), "utf8"));
    sqlite.close();

    const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaBetterSqlite3({ url: file }));
    const engine = await bindings.SchemaEngine.new({ datamodels: [[schemaFile, schema]] }, () => {}, adapter);
    const files = [{ path: schemaFile, content: schema }];
    const { exitCode, stdout } = await engine.diff({
      from: { tag: "schemaDatasource", files, configDir: folder },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: { externalTables: SEARCH_TABLES, externalEnums: [] },
    });
    return exitCode === 0 ? null : stdout;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
