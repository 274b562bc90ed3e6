import type { WriteContext } from "@/lib/core";
import { landing, reconsider } from "./dependencies";
import { moveCard } from "./move";
import type { CardRow } from "./store";

/** Takes a success back. Children that have not started wait again; one that is running cannot finish meanwhile. */
export async function reopenCard(ctx: WriteContext, card: CardRow, payload: Record<string, unknown>): Promise<CardRow> {
  const reopened = await moveCard(ctx, card, {
    move: "reopen",
    to: await landing(ctx, card, "ready"),
    event: "reopened",
    payload,
    set: {
      completedAt: null,
      reviewRounds: card.reviewRounds + 1,
      queue: "ready",
      assignee: card.queue === "review" ? card.implementer : card.assignee,
      failures: 0,
    },
  });
  const links = await ctx.db.link.findMany({
    where: { parentId: card.id, kind: "gates", child: { status: "ready" } },
    select: { child: true },
  });
  for (const { child } of links) await reconsider(ctx, child as CardRow);
  return reopened;
}
