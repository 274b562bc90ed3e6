import { SYSTEM } from "@/lib/model/access";
import { addSeconds } from "@/lib/model/time";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import {
  type App,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  type WriteContext,
} from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { type Payer, recordModelUsage } from "@/lib/runs/breakers";
import { JUDGE_SECONDS } from "./ask";

/** A claim lasts longer than any question takes, so that no second dispatcher asks the same question meanwhile. */
const ASKING_SECONDS = JUDGE_SECONDS + 60;

interface Claimed {
  id: number;
  subject: string;
}

/** Takes up to `max` runs whose next question is due, and says when the next after them will be. */
export async function claimJudgments(app: App, max: number): Promise<{ runs: Claimed[]; nextAt: Date | null }> {
  const scope = { app, actor: SYSTEM };
  const where = { releasedAt: null, endedAt: null, phase: "judging" };
  const waiting = await inReadTransaction(scope, ({ db }) => db.direct.all("Run", where, ["id", "dueAt", "subject"]));
  waiting.sort((a, b) => Number(a.dueAt) - Number(b.dueAt));
  const now = app.clock.now();
  const nextAt = waiting.find(({ dueAt }) => dueAt && dueAt > now)?.dueAt ?? null;
  const runs: Claimed[] = [];
  for (const { id, dueAt, subject } of waiting.filter((run) => run.dueAt && run.dueAt <= now).slice(0, max)) {
    const data = { dueAt: addSeconds(now, ASKING_SECONDS) };
    const { count } = await inWriteTransaction(scope, ({ db }) =>
      db.run.updateMany({ where: { ...where, id, dueAt }, data }),
    );
    if (count > 0) runs.push({ id, subject });
  }
  return { runs, nextAt };
}

/** How to judge the runs of one kind of subject: cards or conversations. */
export interface JudgedKind<Subject> {
  /** Null if the run's subject no longer has anything to be judged. */
  load(ctx: Context, run: Run): Promise<Subject | null>;
  /** Whose budget pays for the judge's answer. */
  payer(subject: Subject): Payer;
  /** Asks one question, outside any transaction. */
  ask(app: App, subject: Subject, signal: AbortSignal): Promise<Answer<Subject>>;
}

export interface Answer<Subject> {
  usage?: ModelUsage;
  /** Acts on the answer. It gets the subject as that is now, which may differ from when the question was asked. */
  apply(ctx: WriteContext, subject: Subject): Promise<unknown>;
}

/** Asks the next question about a claimed run, pays for the answer, and applies it if the run still waits for it. */
export async function askAbout<Subject>(
  app: App,
  kind: JudgedKind<Subject>,
  id: number,
  signal: AbortSignal,
): Promise<void> {
  const scope = { app, actor: SYSTEM };
  async function load(ctx: Context): Promise<{ evidence: string; subject: Subject } | null> {
    const run = await ctx.db.run.findFirst({ where: { id, phase: "judging" } });
    if (!run?.evidence) return null;
    const subject = await kind.load(ctx, run);
    return subject === null ? null : { evidence: run.evidence, subject };
  }

  const asked = await inReadTransaction(scope, load);
  if (!asked) return;
  const { usage, apply } = await kind.ask(app, asked.subject, signal).catch(async (error: unknown) => {
    // A process that is stopping gives its claim back, so that the next one need not wait it out.
    const where = { id, phase: "judging" };
    if (signal.aborted)
      await inWriteTransaction(scope, ({ db, now }) => db.run.updateMany({ where, data: { dueAt: now } }));
    throw error;
  });
  await inWriteTransaction(scope, async (ctx) => {
    await recordModelUsage(ctx, kind.payer(asked.subject), "judge", usage);
    // While the answer was on its way, the run may have been reclaimed or overridden, or its goal paused or replaced.
    const current = await load(ctx);
    if (current?.evidence === asked.evidence) await apply(ctx, current.subject);
  });
}
