import { loopColumns } from "@/lib/automation/conversations";
import { boardJson, conversationJson, jobJson } from "@/lib/model/json-columns";
import type { StoredRow } from "@/lib/platform/db";
import { rewriteJson } from "../rewrite-json";
import { damaged } from "./format";
import type { Renumbering } from "./renumbering";
import type { Counterpart } from "./repositories";
import { WITHOUT_FILE } from "./tables";

export interface Arrival {
  ids: Renumbering;
  repositories: Map<unknown, Counterpart>;
  now: number;
  exportedAt: number;
}

export const INTERRUPTED = "It was under way when the board was exported";
const PAUSED = "The board was imported.";
/** A row with no owner acts as the server's own, so one that has lost its owner must be able to do nothing. */
const HARMLESS = jobJson.permissions.write(["read"]);

/** `row` has been renumbered; `old` is as the archive has it. Gives the columns to change. */
type Rule = (row: StoredRow, old: StoredRow, arrival: Arrival) => StoredRow;

/** What changes on the way in, so that nothing starts by itself and nothing points at another server's processes. */
export const ARRIVALS: Record<string, Rule> = {
  Board: (_row, old, { ids, now, repositories }) => ({
    slug: ids.board,
    defaultRepo: repositories.get(old.defaultRepo)?.name ?? null,
    env: boardJson.env.write({}),
    sample: 0,
    archivedAt: null,
    pausedAt: now,
    pausedUntil: null,
    pauseReason: `Imported from an archive of "${old.slug}"`,
  }),

  Card: (row, old, { repositories }) => ({
    repoName: repositories.get(old.repoName)?.name ?? null,
    repoPath: repositories.get(old.repoName)?.location ?? row.repoPath ?? null,
    stoppingRunId: null,
    // The dispatcher finds these out again.
    unroutable: 0,
    awaitedId: null,
    workspaceHost: null,
    ...(row.workspaceKind !== "dir" && { workspacePath: null }),
    // The card that has this id here has its branch too.
    ...(row.id !== old.id && row.branchName === `wt/${old.id}` && { branchName: `wt/${row.id}`, baseCommit: null }),
  }),

  // The landings of a repository that has been removed are history, and keep its name.
  Landing: (row, _old, { repositories }) => ({
    repoName: repositories.get(row.repoName)?.name ?? String(row.repoName),
  }),

  Form: (row, _old, { repositories }) => ({ repo: repositories.get(row.repo)?.name ?? null }),

  Run: (row, _old, { ids, exportedAt }) => ({
    ...{ runnerId: null, marker: null, grant: null, workerPid: null, workerBirth: null, waitPid: null },
    ...{ waitBirth: null, phase: null, dueAt: null, leaseExpiresAt: null },
    releasedAt: row.releasedAt ?? exportedAt,
    ...(row.subject === "job" && { subjectId: ids.idOf("Firing", Number(row.subjectId))?.toString() ?? null }),
    ...(row.subject === "landing" && { subjectId: ids.idOf("Landing", Number(row.subjectId))?.toString() ?? null }),
    ...(row.subject === "conversation" && { subjectId: ids.idOf("Conversation", row.subjectId) }),
    // With no host, no runner is waited for to sweep it.
    ...(!row.endedAt && {
      endedAt: exportedAt,
      status: "interrupted",
      outcome: "interrupted",
      error: INTERRUPTED,
      host: null,
    }),
  }),

  Job: (row, old, { repositories }) => ({
    spec: rewriteJson(String(row.spec), (key, value) =>
      key === "repo" ? (repositories.get(value)?.name ?? null) : value,
    ),
    nextRunAt: null,
    webhookSecret: null,
    ...((row.state === "scheduled" || row.state === "paused") && { state: "pending" }),
    ...(row.state === "completed" && old.ownerId !== null && row.ownerId === null && { permissions: HARMLESS }),
  }),

  Firing(row, _old, { exportedAt }): StoredRow {
    const ended = { reason: INTERRUPTED, endedAt: exportedAt, expiresAt: null };
    if (row.state === "queued") return { ...ended, state: "skipped" };
    return row.state === "running" ? { ...ended, state: "ran", outcome: "failed" } : {};
  },

  Conversation: (row, old, { ids, now }) => ({
    // Its owner's next message sets them again.
    permissions: HARMLESS,
    ...(old.ownerId !== null && row.ownerId === null && { archivedAt: row.archivedAt ?? now }),
    sessionId: null,
    seenUpTo: 0,
    summaryUpTo: ids.cursorOf("Message", old.summaryUpTo),
    summaryDue: 0,
    dueAt: null,
    ...pausedLoops(row),
  }),

  // The key is what this server's outbox knows a notice by.
  Message: () => ({ state: "done", key: null, replyTo: null }),

  // A write that was under way would otherwise be finished here, unasked.
  Patch(row, old): StoredRow {
    if (/^[/\\]|(^|[/\\])\.\.([/\\]|$)/.test(String(row.path))) throw damaged("a patch's path leads out of its folder");
    // Under its old slug, that memory may be another board's here.
    const astray = row.boardSlug !== old.boardSlug && String(row.target).startsWith("memory:") && WITHOUT_FILE;
    if (row.status === "applying") return { ...astray, status: "open", decidedBy: null, decidedAt: null };
    return { ...astray, ...(row.status === "reverting" && { status: "applied", revertedBy: null, revertedAt: null }) };
  },

  DocScan: (row, _old, { exportedAt }) => ({
    ...{ openKey: null, leaseUntil: null, replyTo: null },
    ...(!row.endedAt && { state: "failed", error: INTERRUPTED, endedAt: exportedAt }),
  }),

  Attention(row, old, { ids, now }): StoredRow {
    const patch = /^patch:(\d+)$/.exec(String(old.openKey))?.[1];
    if (patch) {
      const id = String(ids.idOf("Patch", Number(patch)));
      return { openKey: `patch:${id}`, link: row.link ? String(row.link).replace(/\d+$/, id) : null };
    }
    const openKey = old.openKey ? openKeyOf(row, old) : null;
    return { openKey, resolvedAt: openKey ? null : (row.resolvedAt ?? now) };
  },

  Event(row, _old, { ids }): StoredRow {
    if (!row.payload || (row.kind !== "attached" && row.kind !== "attachment_removed")) return {};
    return {
      payload: rewriteJson(String(row.payload), (key, value) => (key === "id" ? ids.idOf("Attachment", value) : value)),
    };
  },
};

/** What a card needs stays open. Alerts, and a run's requests, were about the other server. */
function openKeyOf(row: StoredRow, old: StoredRow): string | null {
  const { kind, cardId, personId } = row;
  if (old.openKey === old.cardId) return kind === "assigned" || kind === "unroutable" ? null : String(cardId);
  if (kind === "proposal") return `${kind}:${cardId}`;
  return (kind === "mention" || kind === "watched") && personId ? `${kind}:${cardId}:${personId}` : null;
}

function pausedLoops(row: StoredRow): StoredRow {
  const text = (value: StoredRow[string] | undefined): string | null => (value ? String(value) : null);
  const stored = { goal: text(row.goal), heartbeat: text(row.heartbeat), loop: text(row.loop) };
  const goal = paused(conversationJson.goal.read(stored), { wait: null });
  const heartbeat = paused(conversationJson.heartbeat.read(stored), { next_at: null, cursor: 0 });
  const loop = paused(conversationJson.loop.read(stored), { next_at: null, tick_id: null, unjudged: null });
  const { hasLiveLoop, ...states } = loopColumns({ goal, heartbeat, loop });
  return { ...states, hasLiveLoop: Number(hasLiveLoop) };
}

function paused<State extends { status: string }>(state: State | null, idle: NoInfer<Partial<State>>): State | null {
  const stopped = state?.status === "active" && { status: "paused", reason: PAUSED };
  return state && { ...state, ...idle, reply_to: null, ...stopped };
}
