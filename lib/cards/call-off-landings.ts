import type { LandingStatus } from "@/lib/model/repositories";
import type { WriteContext } from "@/lib/platform/context";
import { cancelLanding } from "./leave-landing";
import { annotateCard } from "./move";
import type { CardRow } from "./store";

/**
 * Calls off the landings of one board, or of all, and returns their cards. A card in review must be approved again,
 * and a done one is unlanded. Work that did reach its branch is found there by the next landing, which adds nothing.
 */
export async function callOffLandings(
  ctx: WriteContext,
  statuses: readonly LandingStatus[],
  boardSlug?: string,
): Promise<string[]> {
  const cards: string[] = [];
  for (const landing of await ctx.db.direct.all("Landing", { status: [...statuses] })) {
    const card = (await ctx.db.direct.get("Card", { id: landing.cardId })) as CardRow;
    if (boardSlug !== undefined && card.boardSlug !== boardSlug) continue;
    await annotateCard(ctx, card, {
      event: "landing_cancelled",
      payload: await cancelLanding(ctx, landing),
      set: { landing: card.completedAt === null ? null : "unlanded" },
    });
    cards.push(card.id);
  }
  return cards;
}
