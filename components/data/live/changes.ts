import type { Query, QueryClient } from "@tanstack/react-query";
import type { CardDetails } from "@/components/data/queries";
import type { OperationName, Output } from "@/lib/api/operations/types";
import type { EventView } from "@/lib/model/views/history";
import { ACTIVITY_KEY, type Activity } from "./activity";
import { BoardFollower } from "./board-follower";

export type Changes = Output<"events.changes">;

/** However busy the fleet is, a page asks again no more often than this. */
const REFETCH_GAP_MS = 200;
/** Under steady change the gap grows to this, which leaves the server and the page time for the board. */
const BUSY_GAP_MS = 800;

const PATCHED_IN_PLACE: unknown[] = [
  "boards.snapshot",
  "runs.activity",
  "runs.log",
  "attachments.download",
  "attachments.text",
];

export function isPatchedInPlace(query: Query): boolean {
  return PATCHED_IN_PLACE.includes(query.queryKey[0]);
}

/** Patches boards from the faces that the stream carries, and has whatever else was touched read again. */
export class ChangeApplier {
  private readonly stale = new Set<Query>();
  private refetching = false;
  private readonly boards: BoardFollower;

  constructor(private readonly cache: QueryClient) {
    this.boards = new BoardFollower(cache);
  }

  apply(changes: Changes): void {
    this.boards.apply(changes);
    const ids = new Set<unknown>([...changes.cards.map((card) => card.id), ...changes.events.flatMap(idsNamedBy)]);
    const names = new Set<unknown>([
      ...changes.events.flatMap(operationsTouchedBy),
      ...changes.events.flatMap(manifestsTouchedBy),
    ]);
    if (changes.events.some(({ kind, run_id }) => run_id !== null && kind !== "heartbeat")) names.add("fleet.running");
    for (const query of this.cache.getQueryCache().getAll()) {
      if (names.has(query.queryKey[0]) || showsAnyOf(query, ids) || sharesSlots(query, changes)) this.stale.add(query);
    }
    if (!this.refetching) void this.refetch();
  }

  applyActivity(activity: Activity): void {
    this.cache.setQueryData(ACTIVITY_KEY, activity);
    this.boards.applySilence(activity);
  }

  /** One round at a time: a new request would cancel the last, and under steady change none would ever land. */
  private async refetch(): Promise<void> {
    this.refetching = true;
    for (let gap = REFETCH_GAP_MS; this.stale.size > 0; gap = Math.min(BUSY_GAP_MS, gap * 1.5)) {
      const round = new Set(this.stale);
      this.stale.clear();
      // A first read that is under way cannot be restarted, and may be older than the change.
      for (const query of round) if (!query.state.data && query.state.fetchStatus !== "idle") this.stale.add(query);
      await this.cache.invalidateQueries({ predicate: (query) => round.has(query) });
      await new Promise((resolve) => setTimeout(resolve, gap));
    }
    this.refetching = false;
  }
}

const LEARNED: OperationName[] = [
  "patches.list",
  "patches.show",
  "skills.list",
  "memory.list",
  "cards.show",
  "review.queue",
  "attention.list",
];

/** They say what the viewer may do, which changes with a role, a pause or a board, and with no event on a card. */
const WITH_MOVES: OperationName[] = ["cards.show", "boards.moves", "jobs.show"];

function operationsTouchedBy({ kind, task_id, status, run_id }: EventView): OperationName[] {
  if (kind === "job_defaults_changed") return ["jobs.defaults"];
  if (kind.startsWith("docs_")) return ["docs.sites", "docs.held", "attention.list"];
  if (kind.startsWith("job_")) return ["jobs.list", "jobs.show", "jobs.firings", "runs.list", "attention.list"];
  if (kind.startsWith("conversation_")) return ["conversations.list", "runs.list", "attention.list"];
  if (kind.startsWith("chore_")) return [];
  if (kind.startsWith("landing_run_")) return ["runs.list"];
  if (kind.startsWith("patch_folder_")) return ["patchFolders.list", "patches.show", "cards.show"];
  // A patch that is written can stand in the way of any other card's.
  if (/^(patch|skill)_/.test(kind)) return LEARNED;
  if (task_id === null) {
    if (kind.startsWith("permission_")) return ["runs.asks", "attention.list"];
    if (/^(person|token)_/.test(kind)) return ["users.list", "tokens.list", "me.show", "fleet.status", ...WITH_MOVES];
    if (kind.startsWith("form_")) return ["forms.list", "forms.show"];
    if (/^(target|telegram)_/.test(kind)) return ["targets.list", "subscriptions.list", "telegram.list"];
    if (kind.startsWith("gate_")) return ["gates.list", "repos.list", "cards.show"];
    if (kind.startsWith("repo_")) return ["repos.list", "boards.list", "cards.show", "fleet.diagnostics"];
    if (kind.startsWith("chore_")) return ["repos.list"];
    if (/^model_(added|updated|removed)$/.test(kind)) return ["models.list"];
    return [
      "fleet.status",
      "fleet.boards",
      "fleet.diagnostics",
      "boards.list",
      "conversations.list",
      "conversations.show",
      "review.queue",
      "attention.list",
      ...WITH_MOVES,
    ];
  }
  if (kind === "heartbeat") return [];
  if (kind === "commented") return ["attention.list"];
  const touched: OperationName[] = ["boards.graph", "review.queue", "attention.list"];
  if (status !== null || kind === "released" || kind === "assigned") touched.push("fleet.status", "fleet.boards");
  if (status !== null || kind === "assigned" || kind === "edited") touched.push("requests.list");
  if (status !== null && run_id === null) touched.push("docs.sites", "docs.held");
  if (status !== null || kind === "handoff_refused") touched.push("skills.list");
  if (kind === "landed" || kind.startsWith("landing_")) touched.push("fleet.status", "fleet.diagnostics", "runs.list");
  if (run_id !== null) touched.push("runs.list");
  return touched;
}

/** Any setting can show in any manifest. A card's own is found by its id. */
function manifestsTouchedBy({ task_id, run_id }: EventView): OperationName[] {
  if (task_id === null) return ["manifest.list", "manifest.show"];
  // What runs do is left to the list's slow refetch, which a busy fleet cannot hurry.
  return run_id === null ? ["manifest.list"] : [];
}

/** A link is recorded on the child, and shows on the parent too. */
function idsNamedBy({ payload }: EventView): unknown[] {
  return [payload?.parent, payload?.parents, payload?.related, payload?.conversation].flat().filter(Boolean);
}

function showsAnyOf({ queryKey: [name, input], state }: Query, ids: Set<unknown>): boolean {
  const links = name === "cards.show" ? ((state.data as CardDetails | undefined)?.links ?? []) : [];
  const { id, conversation } = (input ?? {}) as { id?: string; conversation?: string };
  const asked = name === "boards.moves" ? (input as { ids: string[] }).ids : [id ?? conversation];
  return asked.some((one) => ids.has(one)) || links.some((link) => ids.has(link.id));
}

/** Whether a card of a manual lane can be claimed depends on the slots that the lane's other cards hold. */
function sharesSlots({ queryKey: [name], state }: Query, { cards }: Changes): boolean {
  if (name === "boards.moves") {
    // These answers name no lane. Cards are claimed one at a time, so only the answer for a single card matters.
    const [only, second] = (state.data as Output<"boards.moves"> | undefined) ?? [];
    return !second && only?.refusals.claim?.code === "conflict" && cards.length > 0;
  }
  const shown = name === "cards.show" ? (state.data as CardDetails | undefined) : undefined;
  return shown?.why.code === "manual" && cards.some((card) => card.assignee === shown.task.assignee);
}
