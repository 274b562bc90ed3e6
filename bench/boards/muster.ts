import { clientFor, openApp } from "@/lib/api/operations";
import { indexTokens } from "@/lib/cards/search";
import { OWNER } from "@/lib/model/access";
import { epoch } from "@/lib/model/time";
import { RECOUNT_ATTENTION } from "@/lib/platform/db/triggers";
import { sha256 } from "@/lib/platform/system/random";
import { handoffHash } from "@/lib/runs";
import { brokenInvariants } from "@/lib/testing/invariants";
import { bulkLoad, type Insert } from "./loader";
import { LANES, type PlannedCard, planBoard } from "./plan";

const BOARD = "default";
const LEASE_SECONDS = 900;
const USD_PER_TOKEN = 3e-6;
/** The check holds every card in memory. A larger board only repeats the same pattern. */
const LARGEST_CHECKED = 10_000;

/** Makes a data folder with the rows that the operations would have written for the planned cards. */
export async function generateMusterBoard(folder: string, size: number): Promise<void> {
  const app = openApp({ name: "bench", env: { MUSTER_HOME: folder } });
  for (const name of LANES) await clientFor(app, OWNER).call("lanes.add", { name, kind: "manual" });
  await app.database.close();

  bulkLoad(app.home.database, (insert, sqlite) => {
    for (const card of planBoard(size, Date.now())) insertCard(insert, card);
    sqlite.exec(`INSERT INTO Tally (boardSlug, status, assignee, count)
      SELECT boardSlug, status, coalesce(assignee, ''), count(*) FROM Card GROUP BY 1, 2, 3`);
    sqlite.exec(RECOUNT_ATTENTION);
  });
  const broken = size <= LARGEST_CHECKED ? brokenInvariants(app.home) : [];
  if (broken.length > 0) throw new Error(`The generated board is unsound: ${broken.slice(0, 5).join("; ")}`);
}

function insertCard(insert: Insert, card: PlannedCard): void {
  const { seq, id, status, title, body, assignee, tenant, priority, parent, createdAt, run } = card;
  const [done, blocked] = [status === "done", status === "blocked"];
  const movedAt = run?.endedAt ?? createdAt;
  const first = status === "todo" ? "todo" : "ready";
  const created = { assignee, status: first, parents: parent ? [parent] : [], tenant, workspace_kind: "scratch" };
  insertEvent(insert, { cardId: id, runId: null, kind: "created", status: first, at: createdAt, payload: created });
  const handoffId = run && insertRun(insert, card, run);
  insert("Card", {
    seq,
    id,
    boardSlug: BOARD,
    status,
    statusSince: movedAt,
    priority,
    assignee,
    tenant,
    title,
    body,
    createdAt,
    updatedAt: movedAt,
    startedAt: run?.startedAt ?? null,
    completedAt: done ? movedAt : null,
    createdBy: OWNER.name,
    createdByKey: OWNER.key,
    attempts: run ? 1 : 0,
    handoffId,
    holdKind: blocked ? "needs_input" : null,
    holdReason: blocked && run ? run.summary : null,
    holdClearer: blocked ? "orchestrator" : null,
  });
  if (parent) insert("Link", { parentId: parent, childId: id, kind: "gates" });
  if (blocked || status === "ready") {
    insert("Attention", {
      boardSlug: BOARD,
      cardId: id,
      openKey: id,
      kind: blocked ? "question" : "unassigned",
      role: "orchestrator",
      title,
      detail: run?.summary ?? null,
      createdAt: movedAt,
    });
  }
  const passages = [body, ...(run ? [run.summary] : [])].map((text) => ({ source: "body" as const, text }));
  const tokens = indexTokens({ seq, id, boardSlug: BOARD, tenant, title, status, assignee, passages });
  insert("SearchTitles", { rowid: seq, tokens: tokens.title });
  insert("SearchText", { rowid: seq, tokens: tokens.all });
}

/** Gives the id of its hand-off, if it made one. */
function insertRun(insert: Insert, card: PlannedCard, run: NonNullable<PlannedCard["run"]>): number | null {
  const { id: cardId, assignee: lane, status } = card;
  const { startedAt, endedAt, summary, tokens } = run;
  const outcome = status === "done" ? "completed" : "blocked";
  const costUsd = tokens * USD_PER_TOKEN;
  const runId = insert("Run", {
    boardSlug: BOARD,
    cardId,
    lane,
    status,
    outcome,
    turns: 1,
    claimedBy: OWNER.name,
    claimedByKey: OWNER.key,
    leaseSeconds: LEASE_SECONDS,
    startedAt,
    endedAt,
    releasedAt: endedAt,
    inputTokens: tokens - 500,
    outputTokens: 500,
    costUsd,
    summary,
  });
  insert("Credential", { hash: sha256(cardId), kind: "run", runId, createdAt: startedAt });
  insert("Spend", { boardSlug: BOARD, cardId, lane, runId, source: "worker", tokens, costUsd, createdAt: endedAt });
  const expires = epoch(new Date(startedAt)) + LEASE_SECONDS;
  const claimed = { lock: OWNER.name, expires, run_id: runId, source_status: "ready" };
  insertEvent(insert, { cardId, runId, kind: "claimed", status: "running", at: startedAt, payload: claimed });

  const ending = { cardId, runId, kind: outcome, status, at: endedAt };
  if (status === "blocked") {
    const author = { author: OWNER.name, authorKind: "owner" };
    insert("Comment", { cardId, ...author, move: "block", createdAt: endedAt, body: summary });
    insertEvent(insert, { ...ending, payload: { reason: summary, kind: "needs_input", clearer: "orchestrator" } });
    return null;
  }
  const hash = handoffHash({ summary, result: null, metadata: null, artifacts: [], changes: null });
  insertEvent(insert, { ...ending, payload: { result_len: 0, summary, hash, artifacts: [] } });
  return insert("Handoff", {
    cardId,
    runId,
    kind: "complete",
    hash,
    submittedBy: OWNER.name,
    submittedByKey: OWNER.key,
    createdAt: endedAt,
    artifacts: "[]",
    checks: "[]",
    summary,
  });
}

interface Move {
  cardId: string;
  runId: number | null;
  kind: string;
  status: string;
  at: number;
  payload: object;
}

function insertEvent(insert: Insert, { cardId, runId, kind, status, at, payload }: Move): void {
  const text = JSON.stringify(payload);
  insert("Event", { boardSlug: BOARD, cardId, runId, kind, status, actor: OWNER.name, createdAt: at, payload: text });
}
