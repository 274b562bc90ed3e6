import { type CardRow, noteOnCard } from "@/lib/cards";
import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { plural } from "@/lib/model/format";
import { proposalJson } from "@/lib/model/json-columns";
import type { Plan } from "@/lib/model/plans";
import type { ModelUsage, ProposalKind } from "@/lib/model/views/orchestration";
import type { WriteContext } from "@/lib/platform/context";
import type { Proposal } from "@/lib/platform/db";
import { planningHash } from "./plan";
import { attentionKey } from "./proposals";

/** A model's answer, before it is stored. */
export interface Draft {
  kind: ProposalKind;
  /** The card as the model saw it. */
  card: CardRow;
  model: string;
  usage: ModelUsage;
  plan: Plan;
}

/** Stores a draft as the card's one open proposal, and puts it before the orchestrators. */
export async function openProposal(ctx: WriteContext, draft: Draft): Promise<Proposal> {
  const { card, kind, model, plan } = draft;
  await ctx.db.proposal.updateMany({ where: { cardId: card.id, status: "open" }, data: { status: "superseded" } });
  const proposal = await store(ctx, draft, { status: "open" });
  await resolveAttention(ctx, attentionKey(card.id));
  await openAttention(ctx, attentionKey(card.id), {
    kind: "proposal",
    role: "orchestrator",
    title: card.title,
    detail: `${model} proposes ${plan.parts.length > 0 ? plural(plan.parts.length, "new card") : "a sharper card"}`,
    boardSlug: card.boardSlug,
    cardId: card.id,
  });
  await noteOnCard(ctx, card, {
    event: "proposed",
    payload: { proposal: proposal.id, kind, model, author: plan.author },
  });
  return proposal;
}

/** An answer that is of no use has still been paid for. */
export async function recordFailure(ctx: WriteContext, draft: Draft, error: string): Promise<void> {
  const { id } = await store(ctx, draft, { status: "failed", error });
  await noteOnCard(ctx, draft.card, { event: "proposal_failed", payload: { proposal: id, error } });
}

async function store(
  ctx: WriteContext,
  { card, kind, model, usage, plan }: Draft,
  outcome: { status: string; error?: string },
): Promise<Proposal> {
  return ctx.db.proposal.create({
    data: {
      ...outcome,
      boardSlug: card.boardSlug,
      cardId: card.id,
      cardHash: planningHash(card),
      kind,
      model,
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      costUsd: usage.cost_usd,
      requestedBy: ctx.actor.name,
      createdAt: ctx.now,
      content: proposalJson.content.write(plan),
    },
  });
}
