import { z } from "zod";
import { cardGuard, loadOpenCard } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip } from "@/lib/model/format";
import { type ProposalKind, proposalView } from "@/lib/model/views/orchestration";
import {
  type Context,
  inReadTransaction,
  inWriteTransaction,
  requireAsSeen,
  type TaskContext,
  type WriteContext,
  write,
} from "@/lib/platform/context";
import type { Board, Model } from "@/lib/platform/db";
import { factsOf, modelFor } from "@/lib/platform/llm";
import { recordModelUsage } from "@/lib/runs/breakers";
import { accept } from "./decide";
import { EMPTY_PLAN, planningHash, requirePlannable, whatChanged } from "./plan";
import { toProposalView } from "./proposals";
import { askForPlan, type Subject } from "./questions";
import { type Draft, openProposal, recordFailure } from "./record";
import { rehearse } from "./rehearse";

const SHOWN = { comments: 20, commentCharacters: 2000 };

const request = z.strictObject({
  ...field.cardRef,
  accept: z.boolean().default(false).describe("Accept the proposal at once, unseen"),
  author: field.label.optional().describe("A label kept beside the real author"),
});
type Request = z.output<typeof request>;

/** Hermes' keys come first. */
const outcome = z.object({
  task_id: z.string(),
  ok: z.boolean().describe("False if it was to be accepted at once and could not be; the proposal is then left open"),
  reason: z.string(),
  fanout: z.boolean(),
  child_ids: z.array(z.string()).nullable().describe("The new cards, once accepted"),
  new_title: z.string().nullable().describe("Once accepted"),
  proposal: proposalView,
});

interface Prepared {
  draft: Draft;
  askedAt: Date;
  accepting: boolean;
  /** Why the proposal cannot be accepted at once. */
  obstacle?: string;
}

export const specifyCard = write({
  summary: "Ask a model to propose a sharper card",
  route: "POST /boards/{board}/cards/{id}/specify",
  access: ["route"],
  guard: cardGuard,
  input: request,
  output: outcome,
  prepare: (scope, input) => consult(scope, "specify", input),
  run: (ctx, _input, prepared) => propose(ctx, prepared),
});

export const decomposeCard = write({
  summary: "Ask a model to propose a graph of cards in place of one",
  route: "POST /boards/{board}/cards/{id}/decompose",
  access: ["route"],
  guard: cardGuard,
  input: request,
  output: outcome,
  prepare: (scope, input) => consult(scope, "decompose", input),
  run: (ctx, _input, prepared) => propose(ctx, prepared),
});

async function consult(scope: TaskContext, kind: ProposalKind, input: Request): Promise<Prepared> {
  const { model, board, askedAt, ...subject } = await inReadTransaction(scope, async (ctx) => {
    // No model is paid for an answer that the guard would refuse.
    await requireAsSeen(ctx, cardGuard, input, scope.seen);
    return gather(ctx, kind, input);
  });
  const asked = { kind, card: subject.card, model: model.name };
  const { value, usage } = await askForPlan(scope.app, model, kind, subject).catch(async (error: unknown) => {
    const paid = factsOf(error).usage;
    if (paid) {
      await inWriteTransaction(scope, async (ctx) => {
        await recordModelUsage(ctx, { card: subject.card }, "proposal", paid);
        await recordFailure(ctx, { ...asked, usage: paid, plan: EMPTY_PLAN }, messageOf(error));
      });
    }
    throw error;
  });
  // The answer has been paid for even if the proposal is then refused, which rolls its transaction back.
  await inWriteTransaction(scope, (ctx) => recordModelUsage(ctx, { card: subject.card }, "proposal", usage));
  const draft = { ...asked, usage, plan: { ...value, author: input.author } };
  if (!input.accept && !policyOf(board).auto_accept) return { draft, askedAt, accepting: false };
  // The acceptance is rehearsed first, since a real one that was refused would roll the proposal back with it.
  try {
    await rehearse(scope, async (ctx) => accept(ctx, await openProposal(ctx, draft)));
    return { draft, askedAt, accepting: true };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { draft, askedAt, accepting: false, obstacle: error.message };
  }
}

async function gather(
  ctx: Context,
  kind: ProposalKind,
  ref: Request,
): Promise<Subject & { model: Model; board: Board; askedAt: Date }> {
  const { card, board } = await loadOpenCard(ctx, ref);
  requirePlannable(card);
  const comments = await ctx.db.comment.findMany({
    where: { cardId: card.id, deletedAt: null },
    orderBy: { id: "asc" },
    take: -SHOWN.comments - 1,
  });
  return {
    card,
    board,
    askedAt: ctx.now,
    model: await modelFor(ctx, kind),
    areCommentsCut:
      comments.length > SHOWN.comments || comments.some(({ body }) => body.length > SHOWN.commentCharacters),
    comments: comments
      .slice(-SHOWN.comments)
      .map(({ author, body }) => ({ author, body: clip(body, SHOWN.commentCharacters) })),
    lanes: await ctx.db.lane.findMany({
      where: board.sample ? {} : { sample: false },
      select: { name: true, description: true },
      orderBy: { name: "asc" },
    }),
  };
}

async function propose(
  ctx: WriteContext,
  { draft, askedAt, accepting, obstacle }: Prepared,
): Promise<z.output<typeof outcome>> {
  const { card } = await loadOpenCard(ctx, { id: draft.card.id });
  if (planningHash(card) !== planningHash(draft.card)) {
    const how = await whatChanged(ctx, card, askedAt);
    throw new Refusal("conflict", `${card.id} changed while the model was answering${how}. Ask again.`);
  }
  const stored = await openProposal(ctx, draft);
  const proposal = accepting ? await accept(ctx, stored) : await toProposalView(ctx, stored, card);
  const fanout = proposal.cards.length > 0;
  return {
    task_id: card.id,
    ok: obstacle === undefined,
    reason: obstacle ?? (accepting ? "accepted" : "proposed"),
    fanout,
    child_ids: accepting && fanout ? proposal.cards.flatMap((part) => part.id ?? []) : null,
    new_title: accepting ? proposal.title : null,
    proposal,
  };
}
