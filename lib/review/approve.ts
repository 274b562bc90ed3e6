import { z } from "zod";
import { addComment, type CardRow, loadOpenCard, moveCard, standingOn, toCardView } from "@/lib/cards";
import { repositoryOf } from "@/lib/cards/repositories";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { handoffJson } from "@/lib/model/json-columns";
import { type LandMethod, ownFileCount } from "@/lib/model/repositories";
import { type Context, inReadTransaction, type WriteContext, write } from "@/lib/platform/context";
import type { Handoff } from "@/lib/platform/db";
import { accept } from "./accept";
import { awaitOutcome, landedCard, waitField, withLanding } from "./landing/answer";
import { methodField, queueLanding } from "./landing/queue";
import { requireApprovable, type Subject } from "./may-approve";
import { checkPatches, requireNoPatches, writePatches } from "./patches";
import { decisionFields, decisionGuard, handoffUnderReview } from "./under-review";
import { requireNothingUnread } from "./unread";

export const mergeField = z
  .boolean()
  .optional()
  .describe("Whether to land the approved commit on its target branch. If omitted, the repository's setting decides");

export const approveCard = write({
  summary: "Approve a card in review. If its work is to land, the approval takes effect when it has",
  route: "POST /boards/{board}/cards/{id}/approve",
  access: ["approve"],
  guard: decisionGuard,
  input: z.strictObject({
    ...decisionFields,
    note: field.note.optional(),
    merge: mergeField,
    method: methodField,
    wait: waitField,
  }),
  output: landedCard,
  /** Whether the card's patches were found fit, and are left for its landing to write. */
  async prepare(outer, { merge, method: _method, note: _note, wait: _wait, ...named }): Promise<boolean | Refusal> {
    const decision = { ...named, seen: outer.seen };
    try {
      if (!(await checkPatches(outer, decision))) return false;
      const lands = await inReadTransaction(outer, async (ctx) => {
        const { card } = await loadOpenCard(ctx, decision);
        return isToLand(ctx, card, await handoffUnderReview(ctx, card), merge);
      });
      if (!lands) await writePatches(outer, decision);
      return lands;
    } catch (error) {
      // The refusal is returned and not thrown, so that a repeated request still reaches its stored answer.
      if (isRefusal(error)) return error;
      throw error;
    }
  },
  async run(ctx, { id, board, run_id, hash, note, merge, method }, patchesWait) {
    if (isRefusal(patchesWait)) throw patchesWait;
    const subject = await loadOpenCard(ctx, { id, board });
    const { isWorker } = await standingOn(ctx, subject.card, run_id);
    const card = await approve(ctx, subject, { isWorker, hash, note, merge, method, patchesWait });
    return card.landing === "queued" ? withLanding(ctx, card) : toCardView(card);
  },
  follow: (outer, { wait, merge }, answer) => ((wait ?? merge) ? awaitOutcome(outer, answer) : answer),
});

interface Approval {
  isWorker: boolean;
  hash?: string;
  note?: string | null;
  merge?: boolean;
  method?: LandMethod;
  patchesWait?: boolean;
}

export async function approve(ctx: WriteContext, subject: Subject, approval: Approval): Promise<CardRow> {
  const { isWorker, note, merge } = approval;
  const { card } = subject;
  const handoff = await requireApprovable(ctx, subject, approval.hash);
  if (approval.hash === undefined) await requireNothingUnread(ctx, card, handoff, isWorker);
  const lands = await isToLand(ctx, card, handoff, merge);
  if (!(lands && approval.patchesWait)) await requireNoPatches(ctx, card.id);
  if (note?.trim()) await addComment(ctx, card, { body: note, move: "approve" });
  const ending = isWorker ? ({ outcome: "completed", summary: note } as const) : undefined;
  if (!lands) {
    const landing = ownFileCount(handoffJson.changes.read(handoff)) > 0 ? "unlanded" : null;
    return accept(ctx, card, { hash: handoff.hash, landing, ending });
  }
  // The card waits in review, so that no child starts from work that may yet be sent back.
  const waiting =
    card.status === "running"
      ? await moveCard(ctx, card, { move: "requeue", to: "review", event: "review_run_ended", ending })
      : card;
  return queueLanding(ctx, waiting, handoff, approval.method);
}

async function isToLand(ctx: Context, card: CardRow, handoff: Handoff, merge?: boolean): Promise<boolean> {
  const changes = handoffJson.changes.read(handoff);
  if (merge && (card.repoPath === null || changes === null)) {
    throw new Refusal("conflict", `The hand-off of ${card.id} has no commit to merge. Approve it without merging.`);
  }
  return merge ?? (ownFileCount(changes) > 0 && Boolean((await repositoryOf(ctx, card))?.land));
}
