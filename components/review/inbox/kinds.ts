import type { Tone } from "@/components/ui/notice";
import { cardPath, reviewPath } from "@/lib/model/paths";
import { NOTIFICATIONS_PATH } from "@/lib/model/views/notifications";
import type { AttentionKind, AttentionView } from "@/lib/model/views/people";

export const KINDS: Record<AttentionKind, [label: string, tone: Tone]> = {
  review: ["Review", "warn"],
  job: ["Schedule", "warn"],
  docs: ["Docs", "accent"],
  question: ["Question", "danger"],
  breaker: ["Halted", "danger"],
  permission: ["Permission", "danger"],
  proposal: ["Proposal", "neutral"],
  mention: ["Mention", "accent"],
  watched: ["Finished", "ok"],
  assigned: ["To do", "neutral"],
  triage: ["Request", "accent"],
  unassigned: ["Unassigned", "neutral"],
  unroutable: ["No such lane", "danger"],
  unplaced: ["No host", "danger"],
  orphaned: ["Stranded", "danger"],
  notice: ["Notice", "neutral"],
  alert: ["Alert", "danger"],
};

export function kindsOf(entry: AttentionView): AttentionKind[] {
  return [...new Set([entry.kind, ...entry.also.map(({ kind }) => kind)])];
}

/** A delivered notice, or the alert that one was not. */
export function isClearable({ kind, link }: AttentionView): boolean {
  return kind === "notice" || link === NOTIFICATIONS_PATH;
}

/** What dismisses the entry's mention or notice, and none that came later. Undefined if it has neither. */
export function dismissalOf(entry: AttentionView): { id: string; entry: number } | undefined {
  const notices = [entry, ...entry.also].filter(({ kind }) => kind === "mention" || kind === "watched");
  if (entry.task_id === null || notices.length === 0) return undefined;
  return { id: entry.task_id, entry: Math.max(...notices.map(({ id }) => id)) };
}

/** A card's entry stays the same entry when another of its records comes to lead it. */
export function keyOf(entry: AttentionView): string {
  return entry.task_id ?? String(entry.id);
}

export function pathOf({ kind, board, link, task_id: id }: AttentionView): string {
  if (board === null || id === null) return link ?? "/fleet";
  return kind === "review" ? reviewPath(id) : cardPath({ board, id });
}
