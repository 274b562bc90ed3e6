import { firstLine } from "@/lib/model/format";
import type { CardOutcome, FiringOutcome } from "@/lib/model/job-words";
import type { Context, WriteContext } from "@/lib/platform/context";
import { countFailure, reportTrouble } from "./finish";
import { noteOnJob, specOf } from "./store";

interface CardResult {
  outcome: FiringOutcome;
  card_outcome: CardOutcome;
  reason: string | null;
}

const HALTS: Record<string, CardOutcome> = { crashed: "crashed", spawn_failed: "crashed", timed_out: "timed_out" };

const TROUBLES: Partial<Record<CardOutcome, string>> = {
  crashed: "crashed",
  timed_out: "timed out",
  halted: "was halted",
  blocked: "is blocked",
  cancelled: "was cancelled",
};

/** A record's outcome is read from its card each time, so it stays true when the card is unblocked or reopened. */
export async function resultOfCard({ db }: Context, id: string): Promise<CardResult> {
  const card = await db.card.findUniqueOrThrow({ where: { id }, omit: { body: true, result: true } });
  const failed = (how: CardOutcome): CardResult => ({
    outcome: "failed",
    card_outcome: how,
    reason: `Its card ${TROUBLES[how]}${card.holdReason ? `: ${card.holdReason}` : ""}`,
  });
  if (card.status === "done" || (card.status === "archived" && card.completedAt))
    return { outcome: "ok", card_outcome: "done", reason: null };
  if (card.status === "archived") return failed("cancelled");
  if (card.status !== "blocked") {
    const stranded = card.orphaned && "Its card waits for one that was cancelled";
    const unroutable = card.unroutable && `Its card waits, since no lane is named "${card.assignee}"`;
    return { outcome: "pending", card_outcome: "pending", reason: stranded || unroutable || null };
  }
  if (card.holdKind !== "breaker") return failed("blocked");
  const run = await db.run.findFirst({ where: { cardId: id }, orderBy: { id: "desc" }, select: { outcome: true } });
  return failed(HALTS[run?.outcome ?? ""] ?? "halted");
}

/** Counts the ending of a job's card, and reports its first trouble and every halt. */
export async function hearOfCard(
  ctx: WriteContext,
  card: { id: string; createdByLabel: string | null },
): Promise<void> {
  // Anyone can write this label. It only spares all other cards the query.
  const [, jobId] = /^job (\w+)$/.exec(card.createdByLabel ?? "") ?? [];
  if (!jobId) return;
  const where = { jobId, cardId: card.id };
  const found = await ctx.db.firing.findFirst({ where, orderBy: { id: "desc" }, include: { job: true } });
  if (!found || found.job.state === "removed") return;
  const { job, ...firing } = found;
  const { card_outcome: how, reason } = await resultOfCard(ctx, card.id);
  await noteOnJob(ctx, job, { kind: "job_card_ended", firing: firing.id, outcome: how });
  if (reason === null) {
    if (job.failures > 0) await ctx.db.job.update({ where: { id: job.id }, data: { failures: 0 } });
    return;
  }
  // A question, and a person's choice to cancel, are no fault of the job's.
  const isHalt = how !== "blocked" && how !== "cancelled";
  // The stored outcome remembers that a trouble has been reported, and the stored reason that the card has been counted.
  if (firing.outcome === "failed" && !isHalt) return;
  const counts = isHalt && firing.reason === null;
  const data = { outcome: "failed", ...(counts && { reason: `Its card ${TROUBLES[how]}` }) };
  await ctx.db.firing.update({ where: { id: firing.id }, data });
  const pauses = counts && (await countFailure(ctx, job, firstLine(reason, 500)));
  const { deliver, failure_deliver } = specOf(job);
  // With no address for failures, they go to the card's subscribers, who have just been told.
  if (failure_deliver.length === 0 && deliver.length > 0 && !pauses) return;
  const what = pauses ? "failed again, and is paused" : `failed: its card ${TROUBLES[how]}`;
  await reportTrouble(ctx, job, firing, what, `${card.id}: ${reason}`);
}
