import type { Output } from "@/lib/api/operations";
import { Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { describeLanding, describeLandingState } from "@/lib/model/landing-words";
import { LIMITS } from "@/lib/model/limits";
import type { CardView } from "@/lib/model/views/card";
import type { AttachmentView, EventView } from "@/lib/model/views/history";
import type { Caller } from "./tool";

const SHOWN = { comments: 30, events: 50, runs: 10, characters: 2000, lineCharacters: 200 };

export const CUT_MARK = "… [Cut. Give kanban_show a page for the rest.]";

/** Drops what says nothing, since an agent pays for every token of a result. */
export function compact(record: object): object {
  return Object.fromEntries(
    Object.entries(record).filter(([, value]) => value !== null && !(Array.isArray(value) && value.length === 0)),
  );
}

/** Where a card stands after a move. */
export function moved(card: CardView & { warnings?: string[] }, _input?: unknown, caller?: Caller): object {
  const { id, status, assignee, hold, warnings } = card;
  const ended = caller?.self.card === id && card.current_run_id !== caller.self.run_id;
  const next = ended ? "Your run is over. End your turn now, and call no more tools." : null;
  const landing = card.landing && `The work ${describeLandingState(card.landing, card.target_branch)}.`;
  const pending =
    card.landing === "queued" ? " It can still conflict or fail a gate; kanban_show gives the outcome." : "";
  return compact({ task_id: id, status, assignee, hold, landing: landing && landing + pending, warnings, next });
}

export function handedOff(card: Output<"cards.complete">, input: unknown, caller: Caller): object {
  if (card.handoff === "applied") return moved(card, input, caller);
  return {
    task_id: card.id,
    status: "submitted",
    next:
      caller.self.card === card.id
        ? "Your hand-off is stored, and is checked once you stop. End your turn now, and change nothing more."
        : "The hand-off is being checked, and the card is not done yet. kanban_show gives the outcome in its last run.",
  };
}

export function listed({ id, title, status, assignee, priority, tenant, hold }: CardView): object {
  return compact({
    id,
    title,
    status,
    assignee,
    priority,
    tenant,
    hold: hold && clip(hold.reason, SHOWN.lineCharacters),
  });
}

export function attached({ id, filename, content_type, size, uploaded_by, url }: AttachmentView): object {
  return { id, filename, content_type, size, uploaded_by, url };
}

export function happened({ task_id, kind, actor, status, payload }: EventView): object {
  const brief = payload && clipTexts(compact(payload));
  return compact({ task_id, kind, actor, status, payload: brief });
}

function clipTexts(record: object): object {
  const cut = (value: unknown): unknown => (typeof value === "string" ? clip(value, SHOWN.lineCharacters) : value);
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, cut(value)]));
}

/** Hermes' keys. Long texts are cut here, because the context holds them too. */
export function shown(card: Output<"cards.show">, context: string): object {
  const cut = (text: string | null): string | null => text && clip(text, SHOWN.characters, { mark: CUT_MARK });
  const checks = (card.handoffs.at(-1)?.checks ?? []).map(({ name, passed, detail }) => ({
    name,
    passed,
    ...(!passed && { detail: clip(detail, SHOWN.lineCharacters) }),
  }));
  const [landing] = card.landings;
  const earlier = (["comments", "events", "runs"] as const)
    .map((list) => [list, card[list].length - SHOWN[list]] as const)
    .filter(([, count]) => count > 0);
  return {
    task: compact({ ...card.task, body: cut(card.task.body), result: cut(card.task.result) }),
    parents: card.parents,
    children: card.children,
    comments: card.comments
      .slice(-SHOWN.comments)
      .map(({ author, body, created_at }) => ({ author, body: cut(body), created_at })),
    events: card.events.slice(-SHOWN.events).map(({ kind, actor, created_at }) => ({ kind, actor, created_at })),
    runs: card.runs
      .slice(-SHOWN.runs)
      .map(({ id, profile, status, outcome, summary, error, metadata }) =>
        compact({ id, profile, status, outcome, summary: cut(summary), error: cut(error), metadata }),
      ),
    ...(earlier.length > 0 && { earlier_left_out: Object.fromEntries(earlier) }),
    ...(checks.length > 0 && { checks }),
    ...(landing && { last_landing: `The work ${describeLanding(landing)}.` }),
    ...(!card.why.moving && { why: compact(card.why) }),
    worker_context: context,
  };
}

export function pageOf(context: string, page: number): object {
  const pages = Math.ceil(context.length / LIMITS.contextCharacters);
  if (!Number.isInteger(page) || page < 1 || page > pages)
    throw new Refusal("invalid", `page must be a whole number from 1 to ${pages}.`);
  const edge = (before: number): number => {
    const at = before * LIMITS.contextCharacters;
    return /[\uDC00-\uDFFF]/.test(context.charAt(at)) ? at + 1 : at;
  };
  return { worker_context: context.slice(edge(page - 1), edge(page)), page, pages };
}
