import { readFile } from "node:fs/promises";
import { z } from "zod";
import { clip } from "@/lib/model/format";
import type { Column, StoredRow } from "@/lib/platform/db";
import { CHECKSUMS, damaged, FILE_ENTRY, PEOPLE, parseEntry, ROWS_ENTRY, refuseArchive } from "./format";
import { CARRIED } from "./tables";
import type { Unpacked } from "./unpack";

/** What is known of an archive once all of it has been read, and before anything is written. */
export interface Verified extends Unpacked {
  people: Record<string, string>;
  /** For each table with numbered rows: the column, and its values in rising order. */
  numbers: Map<string, { column: string; values: number[] }>;
  /** For each table with a text key, its values. */
  keys: Map<string, string[]>;
  /** Hashes of the files that rows name. */
  files: Set<string>;
}

/** One table's rows, a part at a time. */
export async function* partsOf({ entries }: Unpacked, table: string): AsyncGenerator<StoredRow[]> {
  const parts = [...entries].filter(([name]) => name.startsWith(`tables/${table}/`));
  for (const [name, { path }] of parts.sort(([a], [b]) => (a < b ? -1 : 1))) {
    const lines = (await readFile(path, "utf8")).split("\n").filter(Boolean);
    yield lines.map((line) => parseEntry(line, `a line of ${name}`) as StoredRow);
  }
}

export async function verify(archive: Unpacked, schema: Map<string, Column[]>): Promise<Verified> {
  await verifyChecksums(archive);
  const { counts, muster_version: version } = archive.manifest;
  const held = [...archive.entries.keys()].flatMap((name) => ROWS_ENTRY.exec(name)?.[1] ?? []);
  const unknown = held.find((table) => !schema.has(table));
  if (unknown) throw tooNew(version, `the table ${unknown}`);
  if (counts.Board !== 1) throw damaged("it does not hold exactly one board");
  const people = z.record(z.string(), z.string()).safeParse(parseEntry(await textOf(archive, PEOPLE), PEOPLE)).data;
  if (!people) throw damaged(`${PEOPLE} is not a list of names`);

  const verified: Verified = { ...archive, people, numbers: new Map(), keys: new Map(), files: new Set() };
  for (const [table, columns] of schema) {
    const count = await verifyTable(verified, table, columns);
    const expected = counts[table] ?? 0;
    if (count !== expected) throw damaged(`its manifest counts ${expected} rows of ${table}, and it holds ${count}`);
  }
  return verified;
}

async function verifyChecksums(archive: Unpacked): Promise<void> {
  if (!archive.entries.has(CHECKSUMS)) throw refuseArchive("The archive is cut off before its checksums.");
  const lines = (await textOf(archive, CHECKSUMS)).split("\n").filter(Boolean);
  const listed = new Map(lines.map((line) => [line.slice(66), line.slice(0, 64)]));
  for (const name of listed.keys()) if (!archive.entries.has(name)) throw damaged(`${clip(name, 200)} is missing`);
  for (const [name, { sha256 }] of archive.entries) {
    const matches = listed.get(name) === sha256 && (FILE_ENTRY.exec(name)?.[1] ?? sha256) === sha256;
    if (name !== CHECKSUMS && !matches) throw damaged(`${name} does not match its checksum`);
  }
}

async function verifyTable(archive: Verified, table: string, columns: Column[]): Promise<number> {
  const { key, files = [] } = CARRIED[table] ?? {};
  const byName = new Map(columns.map((column) => [column.name, column]));
  const serial = columns.find(({ name, numeric }) => numeric && (name === "id" || name === "seq"))?.name;
  const numbers: number[] = [];
  const keys: string[] = [];
  let count = 0;
  for await (const rows of partsOf(archive, table)) {
    for (const row of rows) {
      const where = `row ${++count} of ${table}`;
      if (typeof row !== "object" || row === null) throw damaged(`${where} is not a row`);
      for (const [name, value] of Object.entries(row)) {
        if (value === null) continue;
        const column = byName.get(name);
        // To drop it could drop a check or a hold.
        if (!column) throw tooNew(archive.manifest.muster_version, `the column ${table}.${clip(name, 64)}`);
        if (typeof value !== (column.numeric ? "number" : "string")) throw damaged(`${where} has a bad ${name}`);
      }
      if (serial) {
        const number = Number(row[serial]);
        if (!(number > (numbers.at(-1) ?? 0))) throw damaged(`${where} is out of order`);
        numbers.push(number);
      }
      if (key) {
        // These end up in addresses and in the paths of workspaces.
        const id = String(row[key.column] ?? "");
        if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.@:-]{0,99}$/u.test(id)) throw damaged(`${where} has a bad ${key.column}`);
        keys.push(id);
      }
      for (const column of files) {
        if (row[column] === null || row[column] === undefined) continue;
        if (!FILE_ENTRY.test(`files/${row[column]}`)) throw damaged(`${where} has a bad ${column}`);
        if (!row.removedAt) archive.files.add(String(row[column]));
      }
    }
  }
  if (serial) archive.numbers.set(table, { column: serial, values: numbers });
  if (key) archive.keys.set(table, keys);
  return count;
}

function textOf({ entries }: Unpacked, name: string): Promise<string> {
  const entry = entries.get(name);
  if (!entry) throw damaged(`${name} is missing`);
  return readFile(entry.path, "utf8");
}

function tooNew(version: string, what: string): Error {
  return refuseArchive(`The archive, from Muster ${version}, has ${what}, which this Muster lacks: upgrade it.`);
}
