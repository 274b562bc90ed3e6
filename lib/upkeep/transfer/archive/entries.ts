import { existsSync, readdirSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { blobPath } from "@/lib/cards/attachments";
import { boardJson } from "@/lib/model/json-columns";
import { VERSION } from "@/lib/model/version";
import type { App } from "@/lib/platform/context";
import { Snapshot, type StoredRow } from "@/lib/platform/db";
import { RunLog } from "@/lib/platform/run-logs";
import { errorCode } from "@/lib/platform/system/files";
import { FORMAT, FORMAT_VERSION, LOG_ENTRY, MANIFEST, type Manifest, PEOPLE } from "./format";
import { Outgoing } from "./outgoing";
import { repositoriesOf } from "./repositories";
import { CARRIED } from "./tables";

/** A table is cut into parts of about this size, so that neither side holds a whole one. */
const PART_CHARACTERS = 1024 * 1024;

export interface Entry {
  name: string;
  size: number;
  content: Iterable<Buffer> | AsyncIterable<Buffer>;
}

export interface Selection {
  board: string;
  attachments: boolean;
  logs: boolean;
}

export function textEntry(name: string, text: string): Entry {
  const bytes = Buffer.from(text);
  return { name, size: bytes.length, content: [bytes] };
}

/** All that a board's archive holds, but for the checksums. The rows are those of one moment. */
export async function* entriesOf(app: App, selection: Selection): AsyncGenerator<Entry> {
  const { files, runs } = yield* rowEntries(app, selection);
  for (const sha256 of selection.attachments ? files : []) {
    yield* fileEntry(`files/${sha256}`, blobPath(app.home, sha256));
  }
  for (const id of selection.logs ? runs : []) {
    const { folder } = new RunLog(app.home, { id, boardSlug: selection.board });
    for (const segment of existsSync(folder) ? readdirSync(folder).sort() : []) {
      const name = `logs/${id}/${segment}`;
      if (LOG_ENTRY.test(name)) yield* fileEntry(name, join(folder, segment));
    }
  }
}

function* rowEntries(app: App, selection: Selection): Generator<Entry, Outgoing> {
  const snapshot = new Snapshot(app.home);
  try {
    const outgoing = new Outgoing(app, snapshot);
    const tables = new Map(
      Object.entries(CARRIED).map(([table, { where }]) => [table, snapshot.select(table, where, selection.board)]),
    );
    const rowsOf = (table: string): StoredRow[] => [...(tables.get(table)?.rows ?? [])];
    const manifest: Manifest = {
      format: FORMAT,
      format_version: FORMAT_VERSION,
      muster_version: VERSION,
      exported_at: app.clock.now().toISOString(),
      ...selection,
      counts: Object.fromEntries([...tables].map(([table, { count }]) => [table, count])),
      env_names: rowsOf("Board").flatMap(({ env }) => Object.keys(boardJson.env.read({ env: String(env) }))),
      webhook_jobs: rowsOf("Job").flatMap(({ name, webhookSecret }) => (webhookSecret ? String(name) : [])),
      repositories: repositoriesOf(snapshot, selection.board),
    };
    yield textEntry(MANIFEST, `${JSON.stringify(manifest, null, 2)}\n`);
    for (const [table, { rows }] of tables) yield* partsOf(table, rows, outgoing.preparer(table));
    yield textEntry(PEOPLE, `${JSON.stringify(outgoing.names(), null, 2)}\n`);
    return outgoing;
  } finally {
    snapshot.close();
  }
}

function* partsOf(table: string, rows: Iterable<StoredRow>, prepare: (row: StoredRow) => StoredRow): Generator<Entry> {
  let number = 0;
  let text = "";
  const part = (): Entry => textEntry(`tables/${table}/${String(++number).padStart(6, "0")}.jsonl`, text);
  for (const row of rows) {
    text += `${JSON.stringify(prepare(row))}\n`;
    if (text.length < PART_CHARACTERS) continue;
    yield part();
    text = "";
  }
  if (text !== "") yield part();
}

/** A log may grow or lose a segment meanwhile, so the file is held open and read to the size that it had. */
async function* fileEntry(name: string, path: string): AsyncGenerator<Entry> {
  let file: FileHandle;
  try {
    file = await open(path);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return;
    throw error;
  }
  try {
    const { size } = await file.stat();
    yield { name, size, content: size === 0 ? [] : file.createReadStream({ end: size - 1, autoClose: false }) };
  } finally {
    await file.close();
  }
}
