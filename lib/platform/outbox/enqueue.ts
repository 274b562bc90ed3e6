import { randomUUID } from "node:crypto";
import { parseAddress } from "@/lib/model/addresses";
import { addSeconds } from "@/lib/model/time";
import type { WriteContext } from "@/lib/platform/context";

/** Long enough to outlast a weekend. */
export const RETRY_SECONDS = 3 * 86_400;

/** The kinds of notice that carry a blocked card's question. */
const ASKING = ["card.blocked", "card.block_loop_detected", "card.goal_paused", "inbox.question"];

export interface Outgoing {
  to: string;
  title: string;
  text: string;
  /** The path of a page. */
  link?: string | null;
  boardSlug: string | null;
  cardId?: string | null;
  /** Whose notice it is. Plain `inbox` is this person's, or with none the admins'. */
  personId?: number | null;
  firingId?: number | null;
  failure?: boolean;
  /** What a webhook gets as its type. */
  kind?: string;
}

/** Writes a delivery in the caller's transaction. A delivery to a bad address fails at its first try, with an alert. */
export async function enqueue(ctx: WriteContext, outgoing: Outgoing): Promise<void> {
  const { to, title, text, link, boardSlug, cardId, personId, firingId, failure } = outgoing;
  const { redactor } = ctx.app;
  const address = parseAddress(to);
  const asks = cardId && ASKING.includes(outgoing.kind ?? "");
  const question = asks ? await ctx.db.attention.findUnique({ where: { openKey: cardId, kind: "question" } }) : null;
  await ctx.db.delivery.createMany({
    data: {
      ...{ link, boardSlug, cardId, personId, firingId, failure },
      questionId: question?.id,
      messageId: `msg_${randomUUID().replaceAll("-", "")}`,
      to: address?.text ?? to,
      queue: address?.queue ?? to,
      kind: outgoing.kind ?? (failure ? "job.failed" : "job.output"),
      title: redactor.text(title),
      text: redactor.text(text),
      state: "pending",
      createdAt: ctx.now,
      nextAt: ctx.now,
      expiresAt: addSeconds(ctx.now, RETRY_SECONDS),
    },
  });
  ctx.announce();
}
