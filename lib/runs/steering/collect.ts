import { z } from "zod";
import { noteOnCard, toCommentView } from "@/lib/cards";
import { cardBudgets, describeGauge, shareOf, turnsGauge } from "@/lib/cards/budgets";
import { commentView } from "@/lib/model/views/history";
import { type Context, inReadTransaction, inWriteTransaction, task, type WriteContext } from "@/lib/platform/context";
import type { Comment, Run } from "@/lib/platform/db";
import { markRead, unreadComments } from "./reading";

const CHECKPOINT_SHARE = 0.9;
const COMMENTS_AT_ONCE = 10;

const notices = z.object({
  comments: z.array(commentView).describe("Oldest first"),
  seconds_left: z.int().nullable().describe("Given once, when the run's time is nearly spent"),
  budget_used: z.string().optional().describe("Given once, when the card's turns, tokens or money are nearly spent"),
});
type Notices = z.output<typeof notices>;

const NOTHING: Notices = { comments: [], seconds_left: null };

interface Pending {
  run: Run;
  cardId: string;
  comments: Comment[];
  secondsLeft: number | null;
  budgetUsed?: string;
}

export const collectNotices = task({
  summary: "Collect what is new for one's own run. Each notice is given once",
  route: "POST /me/notices",
  access: ["report"],
  input: z.strictObject({}),
  output: notices,
  async run(outer) {
    // A worker asks after every tool call and nearly always gets nothing, so the write lock is taken only to deliver.
    if (!(await inReadTransaction(outer, findPending))) return NOTHING;
    return inWriteTransaction(outer, deliver);
  },
});

async function findPending(ctx: Context): Promise<Pending | null> {
  const run = ctx.actor.run && (await ctx.db.run.findUnique({ where: { id: ctx.actor.run.id } }));
  // A worker that has handed off can act on nothing, so a comment stays unread for the next worker.
  if (!run?.cardId || run.endedAt || run.submission) return null;
  const comments = await unreadComments(ctx, run.cardId, run.id, COMMENTS_AT_ONCE);
  const secondsLeft = checkpointDue(run, ctx.now);
  const budgetUsed = run.checkpointAt ? undefined : await nearlySpent(ctx, run.cardId);
  if (comments.length === 0 && secondsLeft === null && !budgetUsed) return null;
  return { run, cardId: run.cardId, comments, secondsLeft, budgetUsed };
}

async function deliver(ctx: WriteContext): Promise<Notices> {
  const pending = await findPending(ctx);
  if (!pending) return NOTHING;
  const { run, cardId, comments, secondsLeft: seconds_left, budgetUsed: budget_used } = pending;
  await markRead(ctx, cardId, run.id, comments);
  if (seconds_left !== null || budget_used) {
    await ctx.db.run.updateMany({ where: { id: run.id }, data: { checkpointAt: ctx.now } });
    const card = { id: cardId, boardSlug: run.boardSlug };
    await noteOnCard(ctx, card, { event: "checkpoint_notice", payload: { seconds_left, budget_used } });
  }
  const read = comments.map((comment) => ({ ...comment, readAt: ctx.now, readByRunId: run.id }));
  return { comments: read.map(toCommentView), seconds_left, budget_used };
}

/** The seconds of run time that are left, if it is time to warn the worker. */
function checkpointDue({ maxRuntimeSeconds: budget, checkpointAt, startedAt }: Run, now: Date): number | null {
  if (budget === null || checkpointAt) return null;
  const spent = (now.getTime() - startedAt.getTime()) / 1000;
  return spent >= budget * CHECKPOINT_SHARE ? Math.max(0, Math.floor(budget - spent)) : null;
}

async function nearlySpent(ctx: Context, id: string): Promise<string | undefined> {
  const card = await ctx.db.card.findUniqueOrThrow({ where: { id }, omit: { body: true, result: true } });
  const turns = turnsGauge(card);
  // A small budget of turns can go from under nine tenths to spent in one step.
  if (turns && turns.reached > 0 && turns.threshold - turns.reached <= 1) return describeGauge(turns);
  const gauges = [...(turns ? [turns] : []), ...(await cardBudgets(ctx, card)).map(({ gauge }) => gauge)];
  const near = gauges.find((gauge) => shareOf(gauge) >= CHECKPOINT_SHARE);
  return near && describeGauge(near);
}
