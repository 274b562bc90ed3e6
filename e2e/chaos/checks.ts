import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { blobPath } from "@/lib/cards/attachments/blobs";
import { readIfPresent } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { type ProcessInfo, processTable } from "@/lib/platform/system/processes";
import { brokenInvariants } from "@/lib/testing/invariants";
import type { Ledger } from "./writers";

/** All that a run of the test leaves behind. */
export interface Evidence {
  home: Home;
  notes: string;
  ledger: Ledger;
  killedRuns: ReadonlySet<number>;
}

const MARKS = `SELECT title FROM Card UNION ALL SELECT body FROM Comment UNION ALL SELECT filename FROM Attachment
  UNION ALL SELECT summary FROM Handoff WHERE accepted
  UNION ALL SELECT 'unblocked ' || cardId FROM Event WHERE kind = 'unblocked'`;

/** Each lists what breaks its promise. */
export const CHECKS = {
  "every acknowledged write is there, once": ({ home, notes, ledger }) => {
    const counts = countMarks(home);
    return [...ledger.acknowledged, ...linesOf(join(notes, "handed-off"))]
      .filter((mark) => counts.get(mark) !== 1)
      .map((mark) => `"${mark}" is there ${counts.get(mark) ?? 0} times`);
  },

  "every stored file has its bytes": ({ home }) =>
    select<[string, string]>(home, "SELECT sha256, iif(artifact, cardId || char(10), filename) FROM Attachment")
      .filter(([sha256, content]) => readIfPresent(blobPath(home, sha256)) !== content)
      .map(([sha256]) => sha256),

  "a refused write was refused for an outage, and left nothing": ({ home, ledger }) => {
    const counts = countMarks(home);
    return ledger.refused
      .filter(({ code, mark }) => code !== "unavailable" || counts.has(mark))
      .map(({ mark, message }) => `"${mark}": ${message}`);
  },

  "no card ever had two live workers": ({ notes }) =>
    readdirSync(join(notes, "trails")).filter((card) => {
      const runs = linesOf(join(notes, "trails", card)).map(Number);
      return runs.some((run, index) => run < (runs[index - 1] ?? run));
    }),

  "no card is left running, or short of done": ({ home }) =>
    select(
      home,
      `SELECT id || ' is ' || status FROM Card WHERE assignee IS NOT NULL AND status <> 'done'
        UNION ALL SELECT 'run ' || id || ' is not released' FROM Run WHERE releasedAt IS NULL`,
    ).flat(),

  "no worker's process is left": ({ home }) => processesOfRuns(home).map(({ pid }) => `process ${pid}`),

  "the events account for every status, and the other invariants hold": ({ home }) => brokenInvariants(home),

  "no outage cost a card an attempt": ({ home, killedRuns }) =>
    select<[number, string]>(
      home,
      "SELECT id, outcome || ': ' || coalesce(error, '') FROM Run WHERE outcome NOT IN ('completed', 'interrupted')",
    )
      .filter(([run]) => !killedRuns.has(run))
      .map(([run, ending]) => `run ${run} ended as ${ending}`),

  "a worker that nobody killed was left to finish": ({ home }) =>
    select(
      home,
      "SELECT 'run ' || id || ' ended as ' || outcome FROM Run WHERE lane = 'patient' AND outcome <> 'completed'",
    ).flat(),

  "the database is sound": ({ home }) => [
    ...select(home, "PRAGMA integrity_check")
      .flat()
      .filter((finding) => finding !== "ok"),
    ...select(home, "PRAGMA foreign_key_check").map((row) => row.join(" ")),
  ],
} satisfies Record<string, (evidence: Evidence) => string[]>;

export type CheckName = keyof typeof CHECKS;

/** The live processes that bear the marker of one of this install's runs. */
export function processesOfRuns(home: Home): ProcessInfo[] {
  const markers = new Set(select(home, "SELECT marker FROM Run WHERE marker IS NOT NULL").flat());
  return processTable.all().filter(({ pid }) => markers.has(processTable.marker(pid) ?? ""));
}

export function select<Row = string[]>(home: Home, sql: string): Row[] {
  const sqlite = new Sqlite(home.database, { readonly: true });
  try {
    return sqlite.prepare(sql).raw().all() as Row[];
  } finally {
    sqlite.close();
  }
}

function countMarks(home: Home): Map<string, number> {
  return new Map(select<[string, number]>(home, `SELECT title, count(*) FROM (${MARKS}) GROUP BY title`));
}

function linesOf(file: string): string[] {
  return readFileSync(file, "utf8").split("\n").filter(Boolean);
}
