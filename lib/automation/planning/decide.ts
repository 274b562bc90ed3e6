import { z } from "zod";
import type { CardEvent } from "@/lib/cards";
import {
  assignCard,
  type CardRow,
  editFields,
  linkCards,
  loadCard,
  loadOpenCard,
  newCard,
  noteOnCard,
  release,
  requireMayRelease,
} from "@/lib/cards";
import { resolveAttention } from "@/lib/cards/attention";
import { repositoryOf } from "@/lib/cards/repositories";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { proposalJson } from "@/lib/model/json-columns";
import type { Part, Plan } from "@/lib/model/plans";
import { type ProposalView, proposalView } from "@/lib/model/views/orchestration";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Board, Proposal } from "@/lib/platform/db";
import { insertGraph } from "./insert-graph";
import { planningHash, whatChanged } from "./plan";
import { attentionKey, loadOpenProposal, toProposalView } from "./proposals";

export const acceptProposal = write({
  summary: "Accept a proposal: change the card, create its parts, and take it out of triage",
  route: "POST /proposals/{proposal_id}/accept",
  access: ["route"],
  guard: { field: "proposal_id" },
  input: z.strictObject({ proposal_id: field.rowId }),
  output: proposalView,
  run: async (ctx, { proposal_id }) => accept(ctx, await loadOpenProposal(ctx, proposal_id)),
});

export const declineProposal = write({
  summary: "Decline a proposal. Its card stays as it is",
  route: "POST /proposals/{proposal_id}/decline",
  access: ["route"],
  guard: { field: "proposal_id" },
  input: z.strictObject({
    proposal_id: field.rowId,
    reason: field.note.optional().describe("Kept in the card's history"),
  }),
  output: proposalView,
  async run(ctx, { proposal_id, reason }) {
    const proposal = await loadOpenProposal(ctx, proposal_id);
    await loadOpenCard(ctx, { id: proposal.cardId });
    return close(ctx, proposal, "declined", { event: "proposal_declined", payload: { proposal: proposal.id, reason } });
  },
});

export async function accept(ctx: WriteContext, proposal: Proposal): Promise<ProposalView> {
  const { card, board } = await loadOpenCard(ctx, { id: proposal.cardId });
  const { id } = card;
  if (planningHash(card) !== proposal.cardHash) {
    const how = await whatChanged(ctx, card, proposal.createdAt);
    throw new Refusal("conflict", `${id} has changed since proposal ${proposal.id} was made${how}. Ask for a new one.`);
  }
  const plan = proposalJson.content.read(proposal);
  const splits = plan.parts.length > 0;
  // A blocked card stays blocked, but starting its parts would do the work that the block holds back.
  if (card.status === "triage" || (card.status === "blocked" && splits)) requireMayRelease(ctx.actor, card);

  await editFields(ctx, card, board, { title: plan.title ?? undefined, body: plan.body ?? undefined });
  if (plan.assignee) await assignCard.run(ctx, { id, assignee: plan.assignee }, undefined);
  const parts = splits ? await createParts(ctx, board, card, plan) : [];
  if (card.status === "triage") await release(ctx, await loadCard(ctx, { id }), "promote");
  const content = proposalJson.content.write({ ...plan, parts });
  const payload = { proposal: proposal.id, child_ids: parts.map((part) => part.id) };
  return close(ctx, { ...proposal, content }, "accepted", { event: "proposal_accepted", payload });
}

async function createParts(ctx: WriteContext, board: Board, card: CardRow, plan: Plan): Promise<Part[]> {
  // The parts are the card's own work, so the first of them wait for whatever it waits for.
  const links = await ctx.db.link.findMany({ where: { childId: card.id, kind: "gates", parent: { hiddenAt: null } } });
  const inherited = {
    tenant: card.tenant,
    priority: card.priority,
    project: card.projectId,
    review: card.review || undefined,
    workspace_kind: card.workspaceKind,
    ...((await repositoryOf(ctx, card))?.named
      ? { repo: card.repoName }
      : { workspace_path: card.workspaceKind === "scratch" ? null : (card.repoPath ?? card.workspacePath) }),
    created_by: plan.author,
  };
  const nodes = plan.parts.map(({ key, title, body, assignee, parents }) => {
    const needs = parents.length > 0 ? parents : links.map((link) => link.parentId);
    return { ...newCard.parse({ ...inherited, title, body, assignee, parents: needs }), key };
  });
  const ids = (await insertGraph(ctx, board, nodes)).cards.flatMap((made) => made.id ?? []);
  // The parts are descendants of the original card, so they draw on its budget.
  const lineage = {
    originId: card.id,
    rootId: card.rootId ?? card.id,
    depth: card.depth + 1,
    targetBranch: card.targetBranch,
  };
  await ctx.db.card.updateMany({ where: { id: { in: ids } }, data: lineage });
  for (const parent of ids) await linkCards.run(ctx, { id: card.id, parent, kind: "gates" }, undefined);
  return plan.parts.map((part, index) => ({ ...part, id: ids[index] ?? null }));
}

async function close(
  ctx: WriteContext,
  { id, cardId, content }: Proposal,
  status: "accepted" | "declined",
  event: CardEvent<`proposal_${typeof status}`>,
): Promise<ProposalView> {
  const closed = await ctx.db.proposal.update({
    where: { id },
    data: { status, content, decidedBy: ctx.actor.name, decidedAt: ctx.now },
  });
  const card = await loadCard(ctx, { id: cardId });
  await resolveAttention(ctx, attentionKey(cardId));
  await noteOnCard(ctx, card, event);
  return toProposalView(ctx, closed, card);
}
