import { type CardRow, moveCard, type RunEnding, releaseChildren } from "@/lib/cards";
import { recordOutcome } from "@/lib/learning/skills";
import type { LandingState } from "@/lib/model/repositories";
import type { WriteContext } from "@/lib/platform/context";

interface Acceptance {
  hash: string;
  landing: LandingState | null;
  merged?: { branch: string; commit: string };
  /** How a reviewer's own run ends. */
  ending?: RunEnding;
}

/** Makes an approval take effect, in the name of the context's actor. Its rules have been checked. */
export async function accept(ctx: WriteContext, card: CardRow, acceptance: Acceptance): Promise<CardRow> {
  const { hash, merged, ending } = acceptance;
  // A hand-off adds nothing if the card's pull request was merged while its maker was at work.
  const hasLanded =
    card.repoName !== null && (await ctx.db.direct.has("Landing", { cardId: card.id, status: "landed" }));
  const landing = acceptance.landing ?? (hasLanded ? "landed" : null);
  await recordOutcome(ctx, card.id, "passed");
  const done = await moveCard(ctx, card, {
    move: "approve",
    to: "done",
    event: "approved",
    payload: { reviewer: ctx.actor.name, implementer: card.implementer, hash, merged },
    ending,
    set: { completedAt: ctx.now, failures: 0, lastError: null, landing },
  });
  await releaseChildren(ctx, card.id);
  return done;
}
