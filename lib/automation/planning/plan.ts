import type { CardRow } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import type { Plan } from "@/lib/model/plans";
import { PLANNABLE_STATUSES } from "@/lib/model/views/orchestration";
import type { Context } from "@/lib/platform/context";
import { payloadOf } from "@/lib/platform/events";
import { sha256 } from "@/lib/platform/system/random";

export const EMPTY_PLAN: Plan = { title: null, body: null, assignee: null, rationale: null, parts: [], warnings: [] };

function isPlannable(card: CardRow): boolean {
  return PLANNABLE_STATUSES.includes(card.status) && !card.reference && card.queue === "ready";
}

export function requirePlannable(card: CardRow): void {
  if (isPlannable(card)) return;
  const state = card.reference ? "a reference card" : card.queue === "review" ? "under review" : card.status;
  throw new Refusal(
    "conflict",
    `${card.id} is ${state}. Only a card in triage, todo, ready or blocked can be specified or decomposed.`,
  );
}

/** A hash of the fields that a plan rests on. A comment, a new priority or a parent's success does not change it. */
export function planningHash(card: CardRow): string {
  const asked = [card.title, card.body, card.assignee, card.tenant, card.review, card.workspaceKind];
  const progress = [isPlannable(card), card.status === "triage", card.holdReason, card.attempts, card.handoffId];
  return sha256(JSON.stringify([asked, progress]));
}

/** Says what has been done to a card since a model read it, to follow the news that it has changed. */
export async function whatChanged(ctx: Context, card: CardRow, since: Date): Promise<string> {
  const events = await ctx.db.event.findMany({
    where: { cardId: card.id, createdAt: { gte: since }, kind: { not: "created" } },
    orderBy: { id: "asc" },
  });
  const deeds = events.flatMap((event) => {
    if (event.kind === "assigned") return `it is now assigned to ${card.assignee ?? "nobody"}`;
    if (event.kind !== "edited") return event.status === null ? [] : `its status is now ${card.status}`;
    return `${event.actor} edited its ${(payloadOf("edited", event).fields ?? []).join(" and ")}`;
  });
  return deeds.length === 0 ? "" : `: ${[...new Set(deeds)].join("; ")}`;
}
