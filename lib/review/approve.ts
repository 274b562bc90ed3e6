import { z } from "zod";
import { addComment, type CardRow, loadOpenCard, moveCard, releaseChildren, standingOn, toCardView } from "@/lib/cards";
import { recordOutcome } from "@/lib/learning/skills";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Merge } from "@/lib/platform/workspaces";
import { codeSpan } from "./line-comments";
import { requireApprovable, type Subject } from "./may-approve";
import { describeConflict, type Merged, mergeIfApprovable } from "./merge";
import { checkPatches, requireNoPatches, writePatches } from "./patches";
import { sendBack } from "./send-back";
import { decisionFields } from "./under-review";

const mergeView = z.object({
  outcome: z.enum(["merged", "conflict"]).describe("On a conflict the card is not approved: it goes back to its maker"),
  branch: z.string(),
  commit: z.string().describe("The tip of the branch afterwards"),
  conflicts: z.array(z.string()),
});

export const approveCard = write({
  summary: "Approve a card in review",
  route: "POST /boards/{board}/cards/{id}/approve",
  access: ["approve"],
  input: z.strictObject({
    ...decisionFields,
    note: field.note.optional(),
    merge: z
      .boolean()
      .optional()
      .describe("Merge the approved commit into the branch that its repository has checked out"),
  }),
  output: cardView.extend({ merge: mergeView.optional() }),
  async prepare(ctx, { merge, note: _note, ...decision }): Promise<Merged | Refusal | undefined> {
    try {
      const hasPatches = await checkPatches(ctx, decision);
      const merged = merge ? await mergeIfApprovable(ctx, decision) : undefined;
      const goesOn = !isRefusal(merged) && merged?.merge.outcome !== "conflict";
      if (hasPatches && goesOn) await writePatches(ctx, decision);
      return merged;
    } catch (error) {
      // The refusal is returned and not thrown, so that a repeated request still reaches its stored answer.
      if (isRefusal(error)) return error;
      throw error;
    }
  },
  async run(ctx, { id, board, run_id, hash, note }, merged) {
    if (isRefusal(merged)) throw merged;
    try {
      const subject = await loadOpenCard(ctx, { id, board });
      const { isWorker } = await standingOn(ctx, subject.card, run_id);
      const approval = { isWorker, hash, note, ...merged };
      if (merged?.merge.outcome !== "conflict") {
        return { ...toCardView(await approve(ctx, subject, approval)), merge: merged?.merge };
      }
      await requireApprovable(ctx, subject, merged.hash);
      const reason = [describeConflict(merged.merge), note].filter(Boolean).join("\n\n");
      const returned = await sendBack(ctx, subject.card, "request_changes", { reason, isWorker });
      return { ...toCardView(returned), merge: merged.merge };
    } catch (error) {
      if (merged?.merge.outcome !== "merged" || !isRefusal(error)) throw error;
      // Someone else decided while git ran. History is never rewritten to take the merge back.
      throw new Refusal(
        error.code,
        `${error.message} The commit that you read is merged into ${merged.merge.branch} all the same.`,
      );
    }
  },
});

interface Approval {
  isWorker: boolean;
  hash?: string;
  note?: string | null;
  merge?: Merge;
}

export async function approve(
  ctx: WriteContext,
  subject: Subject,
  { isWorker, hash, note, merge }: Approval,
): Promise<CardRow> {
  const { card } = subject;
  const handoff = await requireApprovable(ctx, subject, hash);
  await requireNoPatches(ctx, card.id);
  await recordOutcome(ctx, card.id, "passed");
  const merged = merge && `Merged into ${codeSpan(merge.branch)}, which is now at ${merge.commit.slice(0, 12)}.`;
  const body = [note, merged].filter((part) => part?.trim()).join("\n\n");
  if (body) await addComment(ctx, card, { body, move: "approve" });
  const done = await moveCard(ctx, card, {
    move: "approve",
    to: "done",
    event: "approved",
    payload: {
      reviewer: ctx.actor.name,
      implementer: card.implementer,
      hash: handoff.hash,
      ...(merge && { merged: { branch: merge.branch, commit: merge.commit } }),
    },
    ending: isWorker ? { outcome: "completed", summary: note } : undefined,
    set: { completedAt: ctx.now, failures: 0, lastError: null },
  });
  await releaseChildren(ctx, card.id);
  return done;
}
