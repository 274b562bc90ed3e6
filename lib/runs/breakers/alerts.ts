import { noteOnCard } from "@/lib/cards";
import { openAttention } from "@/lib/cards/attention";
import {
  budgetAlertKey,
  budgetAlerts,
  cardBudgets,
  describeGauge,
  type Gauge,
  isSpent,
  shareOf,
  startOfDay,
  turnsGauge,
} from "@/lib/cards/budgets";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { payloadOf } from "@/lib/platform/events";

const WARNING_SHARE = 0.8;

export function isNearlySpent(gauge: Gauge): boolean {
  return shareOf(gauge) >= WARNING_SHARE;
}

/** Warns once for each of a card's budgets that is nearly spent. A budget that has been raised can warn again. */
export async function warnOfCardBudgets(ctx: WriteContext, card: Card): Promise<void> {
  const turns = turnsGauge(card);
  const budgets = [...(await cardBudgets(ctx, card)), ...(turns ? [{ holderId: card.id, gauge: turns }] : [])];
  for (const { holderId, gauge } of budgets) {
    if (!isNearlySpent(gauge) || isSpent(gauge) || (await hasWarned(ctx, holderId, gauge))) continue;
    await noteOnCard(ctx, { id: holderId, boardSlug: card.boardSlug }, { event: "budget_warning", payload: gauge });
    await openAttention(ctx, budgetAlertKey("card", holderId, gauge.name), {
      kind: "alert",
      role: "orchestrator",
      boardSlug: card.boardSlug,
      cardId: card.id,
      title: card.title,
      detail: `The budget of ${holderId} is nearly spent: ${describeGauge(gauge)}. Grant more, or it halts at the limit.`,
    });
  }
}

async function hasWarned(ctx: Context, cardId: string, { name, threshold }: Gauge): Promise<boolean> {
  const events = await ctx.db.event.findMany({ where: { cardId, kind: "budget_warning" }, select: { payload: true } });
  return events.some((event) => {
    const warned = payloadOf("budget_warning", event);
    return warned.name === name && warned.threshold === threshold;
  });
}

/** The keys of the alerts whose day is over, or whose card has finished or been halted. */
export async function lapsedAlerts(ctx: Context): Promise<string[]> {
  const alerts = await ctx.db.direct.all("Attention", budgetAlerts());
  if (alerts.length === 0) return [];
  const cards = await ctx.db.card.findMany({
    where: { id: { in: alerts.flatMap(({ cardId }) => cardId ?? []) } },
    select: { id: true, status: true, breaker: true },
  });
  const stopped = cards.filter(({ status, breaker }) => status === "done" || status === "archived" || breaker !== null);
  return alerts
    .filter(({ cardId, createdAt }) =>
      cardId ? stopped.some(({ id }) => id === cardId) : createdAt < startOfDay(ctx.now),
    )
    .flatMap(({ openKey }) => openKey ?? []);
}
