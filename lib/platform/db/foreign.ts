import { chmodSync, closeSync, mkdirSync, openSync, readSync, rmSync, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { messageOf, Refusal } from "@/lib/model/errors";
import { errorCode } from "@/lib/platform/system/files";

const COPY_TRIES = 20;
const WAL_HEADER_BYTES = 32;

export type ForeignRow = Record<string, unknown>;

/** A private, checked copy of another program's SQLite file. */
export class ForeignDatabase {
  private readonly statements = new Map<string, Sqlite.Statement>();

  private constructor(private readonly sqlite: Sqlite.Database) {}

  /** SQLite never opens the original: even a read-only connection makes side files next to it. */
  static async copy(file: string, folder: string): Promise<ForeignDatabase> {
    let sqlite: Sqlite.Database | undefined;
    try {
      sqlite = new Sqlite(await copyAtOneMoment(file, folder), { fileMustExist: true });
      sqlite.exec("PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF");
      const check = (db: Sqlite.Database): unknown => db.pragma("integrity_check(1)", { simple: true });
      // Damage to an index loses nothing.
      const verdict = check(sqlite) === "ok" ? "ok" : check(sqlite.exec("REINDEX"));
      if (verdict !== "ok") throw new Error(`it is damaged (${String(verdict).replace(/\s+/g, " ")})`);
      return new ForeignDatabase(sqlite);
    } catch (error) {
      sqlite?.close();
      throw new Refusal("invalid", `${file} cannot be read: ${messageOf(error)}.`);
    }
  }

  static empty(): ForeignDatabase {
    return new ForeignDatabase(new Sqlite(":memory:"));
  }

  tables(): string[] {
    const rows = this.all("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
    return rows.map(({ name }) => String(name));
  }

  columns(table: string): string[] {
    return this.all("SELECT name FROM pragma_table_info(?)", table).map(({ name }) => String(name));
  }

  all(sql: string, ...values: unknown[]): ForeignRow[] {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement.all(...values) as ForeignRow[];
  }

  /** Changes the copy only. */
  exec(sql: string): void {
    this.sqlite.exec(sql);
  }

  close(): void {
    this.sqlite.close();
  }
}

async function copyAtOneMoment(file: string, folder: string): Promise<string> {
  const copy = join(folder, "copy.db");
  for (let tries = 0; tries < COPY_TRIES; tries++) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const before = generationOf(file);
    for (const suffix of ["", "-wal", "-journal"]) {
      try {
        await copyFile(file + suffix, copy + suffix);
        chmodSync(copy + suffix, 0o600);
      } catch (error) {
        if (suffix === "" || errorCode(error) !== "ENOENT") throw error;
      }
    }
    if (generationOf(file) === before) return copy;
  }
  throw new Error("it changed each time it was copied. Stop whatever writes to it, and try again");
}

/**
 * While a WAL keeps its header, it holds every page that a checkpoint may write to the main file, so a copy of the
 * main file and then of the WAL is whole. Without a WAL, the main file must not have changed at all.
 */
function generationOf(file: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(`${file}-wal`, "r");
    const header = Buffer.alloc(WAL_HEADER_BYTES);
    if (readSync(descriptor, header, 0, header.length, 0) === header.length) return header.toString("hex");
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  const { ino, size, mtimeNs } = statSync(file, { bigint: true });
  return `${ino} ${size} ${mtimeNs}`;
}
