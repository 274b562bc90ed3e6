import { z } from "zod";
import {
  annotateCard,
  type CardRow,
  insertCard,
  loadOpenCard,
  newCard,
  noteOnCard,
  requireNoReviewingRun,
  toCardView,
} from "@/lib/cards";
import { ensureRepository } from "@/lib/cards/repositories";
import { SYSTEM } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import { cardView } from "@/lib/model/views/card";
import { type Context, write } from "@/lib/platform/context";
import { handOffForMuster, toHandoffView } from "@/lib/runs";
import { decisionFields, requireHash } from "../under-review";

export const revertCard = write({
  summary: "Make a card that takes a landed card's change back. It goes through its gates and a review",
  route: "POST /boards/{board}/cards/{id}/revert",
  access: ["route", "approve"],
  guard: { field: "hash" },
  input: z.strictObject({ ...field.cardRef, hash: decisionFields.hash, reason: field.note.optional() }),
  output: cardView,
  async run(ctx, { hash, reason, ...ref }) {
    const { card: landed, board } = await loadOpenCard(ctx, ref);
    await requireMayRevert(ctx, landed);
    const { handoffId: id } = landed;
    requireHash(landed, id === null ? null : toHandoffView(await ctx.db.direct.get("Handoff", { id })), hash);
    const [card, repository] = await ensureRepository(ctx, landed);
    const task = `Take back what ${card.id} landed on ${card.targetBranch}. Muster starts the checkout with that change reverted.`;
    const { card: plain } = await insertCard(ctx, board, {
      ...newCard.parse({ title: `Revert: ${firstLine(card.title)}`, related: [card.id], review: true }),
      body: [task, reason].filter(Boolean).join("\n\n"),
      assignee: card.implementer ?? card.assignee,
      tenant: card.tenant,
      priority: card.priority,
      workspace_kind: "scratch",
    });
    const { repoPath, repoName, targetBranch } = card;
    const place = { workspaceKind: "worktree", branchName: `wt/${plain.id}`, repoPath, repoName, targetBranch };
    // The gates of the reverted card may ask for the very change that goes, so only the repository's apply.
    const set = { ...place, revertsId: card.id, gates: repository.gates ?? plain.gates };
    const revert = await annotateCard(ctx, plain, {
      event: "repository_found",
      payload: { repo: repository.name },
      set,
    });
    await noteOnCard(ctx, card, { event: "revert_asked", payload: { card: revert.id } });
    // A clean revert needs no worker. One that conflicts fails its checks, and so goes to the assignee.
    const summary = `Reverts ${card.id}: ${firstLine(card.title)}`;
    return toCardView(await handOffForMuster({ ...ctx, actor: SYSTEM }, revert, repository.homeHost, summary));
  },
});

export async function requireMayRevert(ctx: Context, card: CardRow): Promise<void> {
  requireNoReviewingRun(ctx);
  if (card.landing !== "landed")
    throw new Refusal("conflict", `${card.id} has not landed, so there is nothing to revert.`);
  // A revert that was done before the card landed again took back other work.
  const last = await ctx.db.landing.findFirst({
    where: { cardId: card.id, status: "landed" },
    orderBy: { id: "desc" },
  });
  const completedAt = { gte: last?.endedAt ?? new Date(0) };
  const earlier = await ctx.db.link.findFirst({
    where: {
      parentId: card.id,
      child: { revertsId: card.id, OR: [{ status: { notIn: ["done", "archived"] } }, { completedAt }] },
    },
    select: { childId: true },
  });
  if (!earlier) return;
  throw new Refusal("conflict", `${earlier.childId} reverts ${card.id} already.`, { cards: [earlier.childId] });
}
