import { z } from "zod";
import { cardGuard, holdCard, loadOpenCard, standingOn, toCardView } from "@/lib/cards";
import * as field from "@/lib/model/fields";
import { BLOCK_KINDS, CLEARERS } from "@/lib/model/statuses";
import { cardView } from "@/lib/model/views/card";
import { write } from "@/lib/platform/context";
import { handoffFields } from "./handoff";
import { submitHandoff } from "./submit";

/** How Hermes workers asked for review before it had a verb. */
const REVIEW_PREFIX = /^\s*review-required:\s*/i;

export const blockCard = write({
  summary: "Hold a card until someone clears it",
  route: "POST /boards/{board}/cards/{id}/block",
  access: ["report", "route", "tend", "review"],
  guard: cardGuard,
  input: z.strictObject({
    ...field.cardRef,
    ...field.runGuard,
    reason: field.requiredNote
      .default("No reason was given")
      .describe('One that starts "review-required:" is a hand-off'),
    kind: z.enum(BLOCK_KINDS).default("needs_input"),
    clearer: z.enum(CLEARERS).optional().describe("Who may release the card"),
  }),
  output: cardView,
  async run(ctx, { run_id, id, board, ...block }) {
    const subject = await loadOpenCard(ctx, { id, board });
    const standing = await standingOn(ctx, subject.card, run_id);
    if (REVIEW_PREFIX.test(block.reason)) {
      const handoff = handoffFields.parse({ summary: block.reason.replace(REVIEW_PREFIX, "") });
      return submitHandoff(ctx, subject, standing, { ...handoff, kind: "review" });
    }
    return toCardView(await holdCard(ctx, subject.card, standing, block));
  },
});
