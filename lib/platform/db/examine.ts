// Reads a database file without Prisma, so that it works on any format and on a damaged one.
import { statSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { messageOf, Refusal } from "@/lib/model/errors";
import { errorCode } from "@/lib/platform/system/files";
import { MIGRATIONS } from "./generated/migrations";
import { APPLICATION_ID, versionOf } from "./migrate";

export const CURRENT_FORMAT: number = MIGRATIONS.length;

/** More than this many findings are not listed. */
const MOST_FINDINGS = 10_000;

export function reading<Value>(file: string, work: (sqlite: Sqlite.Database) => Value): Value {
  const sqlite = new Sqlite(file, { readonly: true, fileMustExist: true });
  try {
    sqlite.exec("BEGIN");
    return work(sqlite);
  } finally {
    sqlite.close();
  }
}

/** Throws if the native module does not load. */
export function sqliteVersion(): string {
  const sqlite = new Sqlite(":memory:");
  try {
    return sqlite.prepare("SELECT sqlite_version()").pluck().get() as string;
  } finally {
    sqlite.close();
  }
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? "");
}

/** Reads every page, and compares every index with its table. Empty when all is well. */
export function damageIn(file: string): string[] {
  // SQLite would take an empty file for a new database, and discard the WAL beside it.
  if (statSync(file).size === 0) return ["the file is empty"];
  try {
    const findings = reading(file, (sqlite) =>
      sqlite.prepare<[], string>(`PRAGMA integrity_check(${MOST_FINDINGS})`).pluck().all(),
    );
    return findings.flatMap((finding) => finding.split("\n")).filter((line) => !/^(ok|\*\*\* in .*)$/.test(line));
  } catch (error) {
    if (isDamage(error)) return [messageOf(error)];
    throw error;
  }
}

/** Refuses another program's database, and one from a newer Muster. */
export function formatOf(file: string, called: string = file): number {
  return reading(file, (sqlite) => {
    if (sqlite.pragma("application_id", { simple: true }) !== APPLICATION_ID) {
      throw new Refusal("conflict", `${called} is not a Muster database.`);
    }
    const format = versionOf(sqlite);
    if (format <= CURRENT_FORMAT) return format;
    const formats = `format ${format}; this one reads up to ${CURRENT_FORMAT}`;
    throw new Refusal("conflict", `${called} was written by a newer version of Muster (${formats}).`);
  });
}

export interface Census {
  /** The number of rows in each table. */
  rows: Record<string, number>;
  /** The stored files that the database names, each with a card that has the file. A removed attachment needs none. */
  blobs: { sha256: string; size: number; cardId: string; filename: string }[];
}

export function takeCensus(file: string): Census {
  return reading(file, (sqlite) => {
    const tables = sqlite
      .prepare<[], string>(
        "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name",
      )
      .pluck()
      .all();
    const count = (table: string): number =>
      sqlite
        .prepare(`SELECT count(*) FROM "${table.replaceAll('"', '""')}"`)
        .pluck()
        .get() as number;
    // The backup before an upgrade is of an older format.
    const parcels = tables.includes("Parcel")
      ? `UNION ALL SELECT sha256, size, cardId, "commit" || '.tar' FROM Parcel`
      : "";
    const blobs = sqlite.prepare<[], Census["blobs"][number]>(
      `SELECT * FROM (SELECT sha256, size, cardId, filename FROM Attachment WHERE removedAt IS NULL ${parcels}) GROUP BY sha256`,
    );
    return { rows: Object.fromEntries(tables.map((table) => [table, count(table)])), blobs: blobs.all() };
  });
}
