import { blobPath } from "@/lib/cards/attachments";
import { needOf } from "@/lib/cards/attention";
import {
  ATTENTION_RULE,
  type Census,
  danglingRows,
  findBreaches,
  missingParts,
  ORPHAN_RULE,
  READY_RULE,
  RECOMPUTED_RULES,
  takeCensus,
} from "@/lib/platform/db";
import type { Home } from "@/lib/platform/system/home";
import { holds } from "@/lib/upkeep/backups";

export const SCHEMA_RULE = "every index and trigger is there";
const TABLE_RULE = "every table is there";
const REFERENCE_RULE = "no row points at one that is not there";
export const FILE_RULE = "every attachment's file is intact";

/** What breaks one of these follows from other rows, or from a hash, so there is one right way to fix it. */
export const REPAIRABLE_RULES: readonly string[] = [
  SCHEMA_RULE,
  FILE_RULE,
  ATTENTION_RULE,
  ORPHAN_RULE,
  READY_RULE,
  ...RECOMPUTED_RULES,
];

export interface Fault {
  rule: string;
  /** The cards, runs, rows or files that break it. */
  culprits: string[];
}

export interface Survey {
  faults: Fault[];
  lostBlobs: Census["blobs"];
}

/** Of an undamaged database in the current format. It reads every stored file against its hash. */
export function survey(home: Home): Survey {
  const parts = missingParts(home.database);
  const tables = parts.filter(({ type }) => type === "table").map(({ name }) => name);
  if (tables.length > 0) return { faults: [{ rule: TABLE_RULE, culprits: tables }], lostBlobs: [] };

  const lostBlobs = takeCensus(home.database).blobs.filter(({ sha256 }) => !holds(blobPath(home, sha256), sha256));
  const byRule = new Map<string, Set<string>>([
    [SCHEMA_RULE, new Set(parts.map(({ name }) => name))],
    // SQLite cannot follow a reference without its index, so these wait until that is back.
    [REFERENCE_RULE, new Set(parts.some(({ type }) => type === "index") ? [] : danglingRows(home.database))],
    [FILE_RULE, new Set(lostBlobs.map(({ cardId, filename }) => `${cardId}/${filename}`))],
  ]);
  for (const { rule, culprit } of findBreaches(home.database, needOf)) {
    byRule.set(rule, (byRule.get(rule) ?? new Set<string>()).add(culprit));
  }
  const faults = [...byRule].flatMap(([rule, culprits]) =>
    culprits.size > 0 ? { rule, culprits: [...culprits] } : [],
  );
  return { faults, lostBlobs };
}
