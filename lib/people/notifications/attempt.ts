import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { SYSTEM } from "@/lib/model/access";
import { describeAddress, parseAddress } from "@/lib/model/addresses";
import { backoffSeconds } from "@/lib/model/backoff";
import { addSeconds } from "@/lib/model/time";
import { NOTIFICATIONS_PATH } from "@/lib/model/views/notifications";
import { type App, inWriteTransaction, type WriteContext } from "@/lib/platform/context";
import type { Delivery } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { POST_LIMIT_SECONDS } from "@/lib/platform/net";
import { alertKey, recipientOn, SendFailure, targetOf, whyUnreachable } from "@/lib/platform/outbox";
import { type Outcome, sendPart } from "./senders";

const FIRST_WAIT_SECONDS = 5;
const LONGEST_RETRY_AFTER_SECONDS = 86_400;
const FAILURES_BEFORE_ALERT = 3;
/** If the process dies in a try, the next one waits this long. */
const CLAIM_SECONDS = 2 * POST_LIMIT_SECONDS;

/** Tries one message of a delivery that is due, and records what came of it. Returns how long its queue must rest. */
export async function attemptDelivery(app: App, id: number, signal: AbortSignal): Promise<number> {
  const system = { app, actor: SYSTEM };
  const claim = await inWriteTransaction(system, async (ctx) => {
    const notice = await ctx.db.delivery.findFirst({ where: { id, state: "pending", nextAt: { lte: ctx.now } } });
    if (!notice) return null;
    const address = parseAddress(notice.to);
    const obstacle = address ? await whyUnreachable(ctx, address) : "It is not an address.";
    const barred = notice.personId !== null && !(await recipientOn(ctx, { id: notice.personId }, notice.boardSlug));
    if (!address || obstacle || barred) {
      const error = obstacle ?? "The person whom it was for can no longer see this board.";
      // A subscriber who has left is nobody's to fix; a job that reports to nowhere is.
      if (obstacle || notice.firingId !== null)
        await recordFailure(ctx, notice, new SendFailure(error, { permanent: true }));
      else await ctx.db.delivery.update({ where: { id }, data: { state: "failed", error, endedAt: ctx.now } });
      ctx.announce();
      return null;
    }
    await ctx.db.delivery.update({ where: { id }, data: { nextAt: addSeconds(ctx.now, CLAIM_SECONDS) } });
    return { notice, address, target: await targetOf(ctx, address) };
  });
  if (!claim) return 0;

  const { notice, address } = claim;
  const outcome = await sendPart({ ...system, ...claim, signal }, notice.partsSent);
  await inWriteTransaction(system, async (ctx) => {
    ctx.announce();
    if (!(outcome instanceof SendFailure)) await recordSent(ctx, notice, address.kind, outcome);
    else if (signal.aborted) await ctx.db.delivery.update({ where: { id }, data: { nextAt: ctx.now } });
    else await recordFailure(ctx, notice, outcome);
  });
  return app.senders[address.kind].gapSeconds?.(address) ?? 0;
}

async function recordSent(
  ctx: WriteContext,
  { id, to, cardId, partsSent }: Delivery,
  platform: string,
  { receipt, last }: Exclude<Outcome, SendFailure>,
): Promise<void> {
  const progress = last ? { state: "delivered", endedAt: ctx.now } : { nextAt: ctx.now };
  await ctx.db.delivery.update({ where: { id }, data: { ...progress, partsSent: partsSent + 1, error: null } });
  if (receipt) {
    const key = { platform, ...receipt };
    const about = { deliveryId: id, cardId };
    await ctx.db.sentMessage.upsert({
      where: { platform_chatId_messageId: key },
      create: { ...key, ...about },
      update: about,
    });
  }
  await noteRecovery(ctx, to);
}

export async function noteRecovery(ctx: WriteContext, to: string): Promise<void> {
  if (!(await ctx.db.attention.findUnique({ where: { openKey: alertKey(to) } }))) return;
  await resolveAttention(ctx, alertKey(to));
  await appendEvent(ctx, { kind: "delivery_recovered", payload: { to } });
}

async function recordFailure(ctx: WriteContext, delivery: Delivery, { message, advice }: SendFailure): Promise<void> {
  const { id, to } = delivery;
  const attempts = delivery.attempts + 1;
  const final = advice.permanent || ctx.now >= delivery.expiresAt;
  const backOff = backoffSeconds(FIRST_WAIT_SECONDS, attempts);
  const wait = Math.max(backOff, Math.min(advice.retryAfterSeconds ?? 0, LONGEST_RETRY_AFTER_SECONDS));
  const next = final ? { state: "failed", endedAt: ctx.now } : { nextAt: addSeconds(ctx.now, wait) };
  await ctx.db.delivery.update({ where: { id }, data: { ...next, attempts, error: message } });

  if (!final && attempts < FAILURES_BEFORE_ALERT) return;
  if (await ctx.db.attention.findUnique({ where: { openKey: alertKey(to) } })) return;
  await openAttention(ctx, alertKey(to), {
    kind: "alert",
    role: "admin",
    personId: delivery.personId,
    title: `Notices are not reaching ${describeAddress(to)}`,
    detail: message,
    link: NOTIFICATIONS_PATH,
  });
  await appendEvent(ctx, { kind: "delivery_failing", payload: { to, error: message } });
}
