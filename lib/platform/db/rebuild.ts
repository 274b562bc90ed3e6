// Whatever is fixed here is derived from other rows, so working it out again loses nothing.
import Sqlite from "better-sqlite3";
import { LOCK_WAIT_MS } from "./connection";
import { reading } from "./examine";
import { MIGRATIONS } from "./generated/migrations";
import { INBOX_TALLY_RULE, LEASE_RULE, STOPPING_RULE, TALLY_RULE } from "./invariants";
import { RECOUNT_ATTENTION, TRIGGERS } from "./triggers";

const INDEX_FINDING = /^(?:wrong # of entries in|row \d+ missing from|non-unique entry in) index (\S+)$/;
const SEARCH_FINDING = /fts5.*\b(SearchText|SearchTitles)\b/i;

const RECOMPUTE: Record<string, string> = {
  [TALLY_RULE]: `DELETE FROM Tally; INSERT INTO Tally (boardSlug, status, assignee, count)
    SELECT boardSlug, status, coalesce(assignee, ''), count(*) FROM Card WHERE hiddenAt IS NULL GROUP BY 1, 2, 3`,
  [INBOX_TALLY_RULE]: RECOUNT_ATTENTION,
  [LEASE_RULE]: "UPDATE Run SET leaseExpiresAt = NULL WHERE endedAt IS NOT NULL AND leaseExpiresAt IS NOT NULL",
  [STOPPING_RULE]: `WITH stopping AS (SELECT cardId, max(id) AS id FROM Run
      WHERE releasedAt IS NULL AND endedAt IS NOT NULL GROUP BY cardId)
    UPDATE Card SET stoppingRunId = (SELECT id FROM stopping WHERE cardId = Card.id)
    WHERE stoppingRunId IS NOT (SELECT id FROM stopping WHERE cardId = Card.id)`,
};

export const RECOMPUTED_RULES: readonly string[] = Object.keys(RECOMPUTE);

function writing(file: string, work: (sqlite: Sqlite.Database) => void): void {
  const sqlite = new Sqlite(file, { fileMustExist: true, timeout: LOCK_WAIT_MS });
  try {
    sqlite.pragma("synchronous = FULL");
    sqlite.transaction(work).immediate(sqlite);
  } finally {
    sqlite.close();
  }
}

/** The indexes that an integrity check faults, or null if it faults anything else. */
export function damagedIndexes(findings: readonly string[]): string[] | null {
  const names = findings.map((finding) => (INDEX_FINDING.exec(finding) ?? SEARCH_FINDING.exec(finding))?.[1]);
  return names.every((name) => name !== undefined) ? [...new Set(names)] : null;
}

export function rebuildIndexes(file: string, names: readonly string[]): void {
  writing(file, (sqlite) => {
    for (const name of names) {
      if (/^Search(Text|Titles)$/.test(name)) sqlite.exec(`INSERT INTO ${name} (${name}) VALUES ('rebuild')`);
      else sqlite.exec(`REINDEX "${name.replaceAll('"', '""')}"`);
    }
  });
}

export function recompute(file: string, rules: readonly string[]): void {
  writing(file, (sqlite) => {
    for (const rule of rules) sqlite.exec(RECOMPUTE[rule] ?? "");
  });
}

export interface SchemaPart {
  type: string;
  name: string;
  sql: string;
}

/** The tables, indexes and triggers that a database in the current format should have, and lacks. */
export function missingParts(file: string): SchemaPart[] {
  const list = "SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL";
  const present = new Set(
    reading(file, (sqlite) => sqlite.prepare<[], SchemaPart>(list).all()).map(({ name }) => name),
  );
  const model = new Sqlite(":memory:");
  try {
    for (const { sql } of MIGRATIONS) model.exec(sql);
    for (const [name, rule] of Object.entries(TRIGGERS)) model.exec(`CREATE TRIGGER ${name} ${rule}`);
    return model
      .prepare<[], SchemaPart>(list)
      .all()
      .filter(({ name }) => !present.has(name));
  } finally {
    model.close();
  }
}

export function addParts(file: string, parts: readonly SchemaPart[]): void {
  writing(file, (sqlite) => {
    for (const { sql } of parts) sqlite.exec(sql);
    // Cards that changed while a trigger was missing never reached the search index.
    if (parts.some(({ sql }) => sql.includes("SearchQueue"))) {
      sqlite.exec("INSERT OR IGNORE INTO SearchQueue (seq) SELECT seq FROM Card");
    }
  });
}

/** Describes each row that refers to a missing row. */
export function danglingRows(file: string): string[] {
  const rows = reading(file, (sqlite) => sqlite.pragma("foreign_key_check")) as { table: string; rowid: number }[];
  return [...new Set(rows.map(({ table, rowid }) => `${table} ${rowid}`))];
}

/** Copies page by page and as of one commit, so that the copy is damaged exactly as the original is. */
export async function copyPages(file: string, target: string): Promise<void> {
  const sqlite = new Sqlite(file, { readonly: true, fileMustExist: true });
  try {
    // All pages are copied in one step, since a commit between two steps would restart the copy.
    await sqlite.backup(target, { progress: () => 2 ** 31 - 1 });
  } finally {
    sqlite.close();
  }
}
