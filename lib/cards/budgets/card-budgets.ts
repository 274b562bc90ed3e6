import type { SpendView } from "@/lib/model/views/budget";
import type { Context } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { type Gauge, isSpent } from "./gauge";
import { sumSpend } from "./spend";

const MEMBER = { id: true, originId: true, rootId: true, maxTokens: true, maxUsd: true } as const;
type Member = Pick<Card, keyof typeof MEMBER>;

export interface CardBudget {
  /** The card that sets the budget, which it shares with its descendants. */
  holderId: string;
  gauge: Gauge;
  spend: SpendView;
}

/** The token and money budgets that bind a card: its own, then each ancestor's. */
export async function cardBudgets(ctx: Context, card: Member): Promise<CardBudget[]> {
  if (card.originId === null && !hasBudget(card)) return [];
  const line = await loadLine(ctx, card);
  const budgets: CardBudget[] = [];
  for (let holder: Member | undefined = card; holder; holder = originOf(line, holder)) {
    if (!hasBudget(holder)) continue;
    const { id: holderId, maxTokens, maxUsd } = holder;
    const spend = await sumSpend(ctx, { cardId: { in: withDescendants(line, holderId) } });
    if (maxTokens !== null) {
      budgets.push({ holderId, spend, gauge: { name: "tokens", threshold: maxTokens, reached: spend.tokens ?? 0 } });
    }
    if (maxUsd !== null) {
      budgets.push({ holderId, spend, gauge: { name: "money", threshold: maxUsd, reached: spend.priced_usd } });
    }
  }
  return budgets;
}

export async function spentBudget(ctx: Context, card: Member): Promise<CardBudget | undefined> {
  return (await cardBudgets(ctx, card)).find(({ gauge }) => isSpent(gauge));
}

/** The ids of a card and of all that its workers, and theirs, have created. */
export async function familyOf(ctx: Context, card: Member): Promise<string[]> {
  return withDescendants(await loadLine(ctx, card), card.id);
}

function loadLine(ctx: Context, card: Member): Promise<Member[]> {
  const rootId = card.rootId ?? card.id;
  return ctx.db.card.findMany({ where: { OR: [{ id: rootId }, { rootId }] }, select: MEMBER });
}

function hasBudget({ maxTokens, maxUsd }: Member): boolean {
  return maxTokens !== null || maxUsd !== null;
}

function originOf(line: Member[], card: Member): Member | undefined {
  return line.find(({ id }) => id === card.originId);
}

function withDescendants(line: Member[], id: string): string[] {
  const family = new Set([id]);
  for (let size = 0; size < family.size; ) {
    size = family.size;
    for (const member of line) if (member.originId !== null && family.has(member.originId)) family.add(member.id);
  }
  return [...family];
}
