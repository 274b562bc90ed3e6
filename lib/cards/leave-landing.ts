import { Refusal } from "@/lib/model/errors";
import type { Payload } from "@/lib/model/events";
import { UNDER_WAY } from "@/lib/model/repositories";
import type { Status } from "@/lib/model/statuses";
import type { WriteContext } from "@/lib/platform/context";
import type { Card, Landing } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";

/** A move takes back a card's acceptance, and so calls off its landing. Becoming done does not, nor does archiving then. */
export async function leaveLanding(ctx: WriteContext, card: Card, to: Status): Promise<Partial<Card>> {
  // Its pull request must not go on looking approved until the next poll.
  if (card.repoName !== null && (card.landing !== null || to === "archived"))
    await ctx.db.direct.update("PullRequest", { cardId: card.id, state: "open", failures: 0 }, { dueAt: ctx.now });
  if (card.landing === null || to === "done" || (to === "archived" && card.completedAt !== null)) return {};
  const { id: cardId, boardSlug } = card;
  for (const landing of await ctx.db.direct.all("Landing", { cardId, status: [...UNDER_WAY, "open"] })) {
    const { status, branch } = landing;
    if (status === "moving") {
      throw new Refusal(
        "conflict",
        `${cardId} is being put on ${branch} at this moment. Try again when it has landed.`,
      );
    }
    await appendEvent(ctx, {
      kind: "landing_cancelled",
      boardSlug,
      cardId,
      payload: await cancelLanding(ctx, landing),
    });
  }
  return { landing: null };
}

export async function cancelLanding(ctx: WriteContext, landing: Landing): Promise<Payload<"landing_cancelled">> {
  const { id, runId, branch, method, result } = landing;
  // A landing has a result once it has been allowed to move the branch. Its runner may have been lost just after it did.
  const warning =
    result === null || method === "pull-request"
      ? undefined
      : `An earlier try was cut short, so ${branch} may hold ${result} all the same. Look there, and revert it if so.`;
  const detail = warning ?? landing.detail;
  await ctx.db.direct.update("Landing", { id }, { status: "cancelled", endedAt: ctx.now, detail });
  const ended = { status: "cancelled", outcome: "cancelled", phase: null, leaseExpiresAt: null, endedAt: ctx.now };
  if (runId !== null) await ctx.db.direct.update("Run", { id: runId, endedAt: null }, ended);
  return { landing: id, branch, warning };
}
