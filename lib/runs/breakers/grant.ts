import { z } from "zod";
import {
  annotateCard,
  type CardChanges,
  type CardRow,
  cardGuard,
  giveBackRounds,
  loadCard,
  loadOpenCard,
  release,
  toCardView,
} from "@/lib/cards";
import {
  cardBudgets,
  clearBudgetAlerts,
  familyOf,
  type Gauge,
  isSpent,
  spentBudget,
  turnsGauge,
} from "@/lib/cards/budgets";
import { GRANTS } from "@/lib/model/budgets";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { plural } from "@/lib/model/format";
import { given } from "@/lib/model/json";
import { cardJson } from "@/lib/model/json-columns";
import { cardView } from "@/lib/model/views/card";
import { forbid, type WriteContext, write } from "@/lib/platform/context";

/** The largest whole number that the database's columns hold. */
const MAX_TOKENS = 2 ** 31 - 1;

const amounts = z.strictObject({
  turns: z.int().min(1).max(10_000).optional().describe("More turns for a goal"),
  tokens: z.int().min(1).max(MAX_TOKENS).optional().describe("More tokens"),
  usd: z.number().positive().max(1_000_000).optional().describe("More US dollars"),
  rounds: z.int().min(1).max(1000).optional().describe("More review rounds, up to as many as it has used"),
});
type Amounts = z.output<typeof amounts>;

export const grantMore = write({
  summary: "Give a card more turns, tokens, money or review rounds, and release it if that is what held it",
  route: "POST /boards/{board}/cards/{id}/grant",
  access: ["route"],
  guard: cardGuard,
  input: amounts.extend(field.cardRef),
  output: cardView,
  async run(ctx, { id, board, ...more }) {
    if (ctx.actor.kind === "run") throw forbid("Only a person may grant more. Block the card, and say what it needs.");
    const { card } = await loadOpenCard(ctx, { id, board });
    if (Object.keys(given(more)).length === 0) throw new Refusal("invalid", "Give turns, tokens, usd or rounds.");
    if (more.turns) await note(ctx, card.id, { turns: more.turns }, moreTurns(card, more.turns));
    if (more.rounds) await note(ctx, card.id, { rounds: more.rounds }, moreRounds(card, more.rounds));
    const holders = [
      ...(more.tokens ? await raise(ctx, card, "tokens", more.tokens) : []),
      ...(more.usd ? await raise(ctx, card, "money", more.usd) : []),
    ];
    await releaseIfLifted(ctx, card.id, more);
    // A budget is shared, so it may have halted other cards too.
    for (const holder of holders) {
      const where = { id: { in: await familyOf(ctx, holder) }, breaker: { not: null } };
      for (const held of await ctx.db.card.findMany({ where, select: { id: true } })) {
        await releaseIfLifted(ctx, held.id, { tokens: more.tokens, usd: more.usd });
      }
    }
    return toCardView(await loadCard(ctx, { id: card.id }));
  },
});

function moreTurns(card: CardRow, turns: number): CardChanges {
  const gauge = turnsGauge(card);
  if (!gauge) throw new Refusal("invalid", `${card.id} is not a goal, so it has no turn budget.`, { field: "turns" });
  return { goalMaxTurns: raised(gauge, turns) };
}

function moreRounds(card: CardRow, rounds: number): CardChanges {
  const { id, reviewRounds } = card;
  if (rounds <= reviewRounds) return giveBackRounds(card, rounds);
  const used = `${id} has used ${plural(reviewRounds, "review round")}, and can be given back no more than that.`;
  throw new Refusal("invalid", `${used} The board's policy sets the limit.`, { field: "rounds" });
}

/** Raises each spent budget that binds the card, or else the nearest budget, and returns the cards that own them. */
async function raise(ctx: WriteContext, card: CardRow, name: "tokens" | "money", amount: number): Promise<CardRow[]> {
  const input = name === "tokens" ? "tokens" : "usd";
  const budgets = (await cardBudgets(ctx, card)).filter(({ gauge }) => gauge.name === name);
  if (budgets.length === 0) {
    throw new Refusal("invalid", `${card.id} has no limit on ${name}, so there is none to raise.`, { field: input });
  }
  const spent = budgets.filter(({ gauge }) => isSpent(gauge));
  const holders: CardRow[] = [];
  for (const { holderId, gauge } of spent.length > 0 ? spent : budgets.slice(0, 1)) {
    const limit = raised(gauge, amount);
    if (limit > MAX_TOKENS) {
      throw new Refusal("too_large", `A budget is limited to ${plural(MAX_TOKENS, "token")}.`, { field: input });
    }
    holders.push(
      await note(ctx, holderId, { [input]: amount }, name === "tokens" ? { maxTokens: limit } : { maxUsd: limit }),
    );
  }
  return holders;
}

/** What a last turn used beyond the limit does not come out of the grant. */
function raised({ threshold, reached }: Gauge, amount: number): number {
  return Number((Math.max(threshold, reached) + amount).toFixed(6));
}

async function note(ctx: WriteContext, id: string, payload: Amounts, set: CardChanges): Promise<CardRow> {
  await clearBudgetAlerts(ctx, "card", id);
  return annotateCard(ctx, await loadCard(ctx, { id }), { event: "granted", payload, set });
}

async function releaseIfLifted(ctx: WriteContext, id: string, more: Amounts): Promise<void> {
  const card = await loadCard(ctx, { id });
  const breaker = cardJson.breaker.read(card);
  const lifter = breaker && GRANTS[breaker.name];
  // Tokens and money can both be spent, but the card's breaker names only the first, so a grant of either counts.
  const granted = lifter === "tokens" || lifter === "usd" ? (more.tokens ?? more.usd) : lifter && more[lifter];
  if (!granted || (await spentBudget(ctx, card))) return;
  await release(ctx, card, "unblock", undefined, { failures: 0, attempts: 0 });
}
