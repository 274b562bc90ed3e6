import { annotateCard, type CardRow, consequenceOf, hasContract, needsJudge, noteOnCard } from "@/lib/cards";
import { openAttention } from "@/lib/cards/attention";
import { SYSTEM } from "@/lib/model/access";
import { backoffSeconds } from "@/lib/model/backoff";
import type { CheckView } from "@/lib/model/checks";
import { messageOf } from "@/lib/model/errors";
import type { Pending } from "@/lib/model/handoffs";
import { runJson } from "@/lib/model/json-columns";
import { addSeconds } from "@/lib/model/time";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import {
  type App,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  type WriteContext,
} from "@/lib/platform/context";
import { modelFor, UnusableAnswer } from "@/lib/platform/llm";
import { readContract } from "@/lib/review/github";
import { ECHOED_VERDICT } from "@/lib/review/judge";
import { recordSpend } from "@/lib/runs/breakers";
import { briefFor } from "./brief";
import { decide } from "./decide";
import { objectionTo } from "./independence";
import { alertKey, failedChecks, type Subject, submissionOf } from "./pending";
import { judgeCheck } from "./verdicts";

/** Longer than any question takes, so that no second dispatcher asks it meanwhile. */
const ASKING_SECONDS = 300;
const JUDGE_TRIES = 3;
const RETRY_SECONDS = 5;
const LONG_WAIT_SECONDS = 6 * 3600;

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

/** Asks the next question about a run's hand-off, outside any transaction: first GitHub, then the judge. */
export async function judgeRun(app: App, runId: number, signal: AbortSignal): Promise<void> {
  const scope = { app, actor: SYSTEM };
  const asked = await inReadTransaction(scope, (ctx) => loadJudged(ctx, runId));
  const pending = runJson.evidence.read(asked?.run);
  if (!asked || !pending) return;
  const { kind } = submissionOf(asked.run);
  const contractIsOpen =
    hasContract(asked.card) && kind !== "progress" && !pending.checks.some((check) => check.kind === "contract");
  const ask = contractIsOpen && failedChecks(pending).length === 0 ? askGitHub : askModel;
  const { usage, apply } = await ask(app, asked, pending, signal);
  await inWriteTransaction(scope, async (ctx) => {
    if (usage) {
      const tokens = (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
      await recordSpend(ctx, { card: asked.card, run: asked.run, source: "judge", tokens, costUsd: usage.cost_usd });
    }
    // The run may have been reclaimed or overridden while the answer was on its way.
    const subject = await loadJudged(ctx, runId);
    if (subject?.run.evidence === asked.run.evidence) await apply(ctx, subject);
  });
}

interface Answer {
  usage?: ModelUsage;
  apply(ctx: WriteContext, subject: Subject): Promise<unknown>;
}

async function askGitHub(app: App, { run, card }: Subject, pending: Pending, signal: AbortSignal): Promise<Answer> {
  const handoff = { metadata: submissionOf(run).metadata, commit: pending.changes?.commit ?? null };
  const { state, detail, pullRequest, retryAfterSeconds } = await readContract(
    app,
    card.completionContract ?? "",
    handoff,
    signal,
  );
  const apply: Answer["apply"] = async (ctx, subject) => {
    if (state === "pending") {
      if (subject.run.note !== detail)
        await noteOnCard(ctx, card, { event: "contract_pending", payload: { reason: detail }, runId: run.id });
      const isLong = addSeconds(run.startedAt, LONG_WAIT_SECONDS) < ctx.now;
      return askAgain(ctx, subject, { note: detail, seconds: retryAfterSeconds, alert: isLong });
    }
    // The first pull request that matches binds the card, so that a red one cannot be swapped for another.
    const bound =
      pullRequest && pullRequest !== subject.card.completionContract
        ? await annotateCard(ctx, subject.card, {
            event: "contract_bound",
            payload: { pull_request: pullRequest },
            set: { completionContract: pullRequest },
          })
        : subject.card;
    const check: CheckView = { kind: "contract", name: "GitHub's required checks", passed: state === "passed", detail };
    const checked = { ...pending, checks: [...pending.checks, check] };
    if (!check.passed || !(await needsJudge(ctx, bound, subject.board)))
      return decide(ctx, { ...subject, card: bound }, checked, null);
    await ctx.db.run.updateMany({
      where: { id: run.id },
      data: { evidence: runJson.evidence.write(checked), dueAt: ctx.now, note: null },
    });
    return ctx.announce();
  };
  return { apply };
}

async function askModel(app: App, asked: Subject, pending: Pending, signal: AbortSignal): Promise<Answer> {
  try {
    const { model, brief } = await inReadTransaction({ app, actor: SYSTEM }, async (ctx) => {
      const judge = await modelFor(ctx, "judge");
      const objection =
        consequenceOf(asked.card, asked.board) === "routine" ? null : await objectionTo(ctx, asked, judge);
      if (objection) throw new Error(objection);
      return { model: judge, brief: await briefFor(ctx, asked, pending) };
    });
    const { check, verdict, usage } = await judgeCheck(app, model, brief, signal);
    const apply: Answer["apply"] = async (ctx, subject) => {
      const payload = { verdict: verdict.verdict, reason: verdict.reason, model: model.modelId };
      await noteOnCard(ctx, subject.card, { event: "judged", payload, runId: subject.run.id });
      return decide(ctx, subject, { ...pending, checks: [...pending.checks, check] }, verdict);
    };
    return { usage, apply };
  } catch (error) {
    signal.throwIfAborted();
    const usage = error instanceof UnusableAnswer ? error.usage : undefined;
    return { usage, apply: (ctx, subject) => goWithoutJudge(ctx, subject, pending, messageOf(error)) };
  }
}

/** A judge's failure is no verdict. It is asked again first, and no worker turn is spent on that. */
async function goWithoutJudge(ctx: WriteContext, subject: Subject, pending: Pending, error: string): Promise<unknown> {
  const { run, card, board } = subject;
  const tries = run.judgeErrors + 1;
  const consequence = consequenceOf(card, board);
  if (tries <= JUDGE_TRIES)
    await noteOnCard(ctx, card, { event: "judge_failed", payload: { error, tries }, runId: run.id });
  // A worker must not be able to switch its judge off by planting a verdict for it to repeat.
  const mayGoOn = consequence === "routine" && tries >= JUDGE_TRIES && !error.includes(ECHOED_VERDICT);
  // With a red gate the work is known to be unfinished, whatever the judge would have said.
  if (failedChecks(pending).length > 0 || mayGoOn) {
    const check: CheckView = { kind: "judge", name: "The judge", passed: null, detail: `Unjudged: ${error}` };
    return decide(ctx, subject, { ...pending, checks: [...pending.checks, check] }, null);
  }
  await ctx.db.run.updateMany({ where: { id: run.id }, data: { judgeErrors: tries } });
  const note = `${consequence === "critical" ? "Held until it can be judged" : "The judge will be asked again"}. ${error}`;
  const alert = consequence === "critical" || tries >= JUDGE_TRIES;
  return askAgain(ctx, subject, { note, seconds: backoffSeconds(RETRY_SECONDS, tries), alert });
}

async function askAgain(
  ctx: WriteContext,
  { run, card }: Subject,
  wait: { note: string; seconds: number; alert: boolean },
): Promise<void> {
  await ctx.db.run.updateMany({
    where: { id: run.id },
    data: { note: wait.note, dueAt: addSeconds(ctx.now, wait.seconds) },
  });
  const place = { boardSlug: card.boardSlug, cardId: card.id };
  if (wait.alert)
    await openAttention(ctx, alertKey(run), {
      kind: "alert",
      role: "admin",
      title: card.title,
      detail: wait.note,
      ...place,
    });
  ctx.announce();
}

async function loadJudged(ctx: Context, id: number): Promise<Subject | null> {
  const found = await ctx.db.run.findFirst({
    where: { id, phase: "judging" },
    include: { card: { include: { board: true } } },
  });
  if (!found?.card) return null;
  const {
    card: { board, ...card },
    ...run
  } = found;
  return { run, card: card as CardRow, board };
}
