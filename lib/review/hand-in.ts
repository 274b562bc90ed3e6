import { z } from "zod";
import { cardGuard, loadOpenCard, standingOn, toCardView } from "@/lib/cards";
import * as field from "@/lib/model/fields";
import { write } from "@/lib/platform/context";
import { handoffFields, handoffResult, requireNoSecretAttached, submitHandoff } from "@/lib/runs";
import { approve } from "./approve";
import { isUnderReview } from "./under-review";

const handIn = handoffFields.extend({
  ...field.cardRef,
  ...field.runGuard,
  force: z.boolean().default(false).describe("Stop someone else's run first. It skips no hold, dependency or check"),
});

export const completeCard = write({
  summary: "Hand off a card as finished. On a card in review, this approves it",
  route: "POST /boards/{board}/cards/{id}/complete",
  access: ["report", "route", "tend", "approve"],
  guard: cardGuard,
  input: handIn,
  output: handoffResult,
  prepare: requireNoSecretAttached,
  async run(ctx, { id, board, run_id, ...input }) {
    const subject = await loadOpenCard(ctx, { id, board });
    const standing = await standingOn(ctx, subject.card, run_id);
    if (!isUnderReview(subject.card)) return submitHandoff(ctx, subject, standing, { ...input, kind: "complete" });
    const approved = await approve(ctx, subject, {
      isWorker: standing.isWorker,
      note: input.summary ?? input.result,
    });
    return { ...toCardView(approved), handoff: "applied" as const };
  },
});

export const requestReview = write({
  summary: "Hand off a card to a reviewer",
  route: "POST /boards/{board}/cards/{id}/request-review",
  access: ["report", "route", "tend", "review"],
  guard: cardGuard,
  input: handIn.extend({ reviewer: field.name.nullish().describe("A person, or a lane with the reviewer role") }),
  output: handoffResult,
  prepare: requireNoSecretAttached,
  async run(ctx, { id, board, run_id, ...input }) {
    const subject = await loadOpenCard(ctx, { id, board });
    return submitHandoff(ctx, subject, await standingOn(ctx, subject.card, run_id), { ...input, kind: "review" });
  },
});
