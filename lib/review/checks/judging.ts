import { annotateCard, type CardRow, consequenceOf, hasContract, needsJudge, noteOnCard } from "@/lib/cards";
import type { CheckView } from "@/lib/model/checks";
import type { Pending } from "@/lib/model/handoffs";
import { runJson } from "@/lib/model/json-columns";
import { addSeconds } from "@/lib/model/time";
import type { App, Context } from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";
import { readContract } from "@/lib/review/github";
import {
  type Answer,
  alertOfJudge,
  askAbout,
  CARD_JUDGE_TRIES,
  clearJudgeAlert,
  countFailure,
  hearJudge,
  isGivenUp,
  type JudgeBrief,
  type JudgedKind,
} from "@/lib/review/judge";
import { briefFor } from "./brief";
import { decide } from "./decide";
import { makersOf, objectionTo } from "./independence";
import { askAgain, failedChecks, type Subject, submissionOf } from "./pending";

const LONG_WAIT_SECONDS = 6 * 3600;

interface Handoff extends Subject {
  pending: Pending;
}

const HANDOFFS: JudgedKind<Handoff> = {
  async load({ db }, run) {
    const pending = runJson.evidence.read(run);
    const found = await db.card.findUnique({ where: { id: run.cardId ?? "" }, include: { board: true } });
    if (!found || !pending) return null;
    const { board, ...card } = found;
    return { run, card: card as CardRow, board, pending };
  },
  payer: ({ card, run }) => ({ card, run }),
  ask(app, handoff, signal) {
    const { run, card, pending } = handoff;
    const contractIsOpen =
      hasContract(card) &&
      submissionOf(run).kind !== "progress" &&
      !pending.checks.some((check) => check.kind === "contract");
    return (contractIsOpen && failedChecks(pending).length === 0 ? askGitHub : askModel)(app, handoff, signal);
  },
};

/** Asks the next question about a card's hand-off: first GitHub, then the judge. */
export function judgeRun(app: App, runId: number, signal: AbortSignal): Promise<void> {
  return askAbout(app, HANDOFFS, runId, signal);
}

async function askGitHub(app: App, { run, card, pending }: Handoff, signal: AbortSignal): Promise<Answer<Handoff>> {
  const handoff = { metadata: submissionOf(run).metadata, commit: pending.changes?.commit ?? null };
  const { state, detail, pullRequest, retryAfterSeconds } = await readContract(
    app,
    card.completionContract ?? "",
    handoff,
    signal,
  );
  const apply: Answer<Handoff>["apply"] = async (ctx, subject) => {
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
      return decide(ctx, { ...subject, card: bound }, checked);
    await ctx.db.run.updateMany({
      where: { id: run.id },
      data: { evidence: runJson.evidence.write(checked), dueAt: ctx.now, note: null },
    });
    return ctx.announce();
  };
  return { apply };
}

async function askModel(app: App, asked: Handoff, signal: AbortSignal): Promise<Answer<Handoff>> {
  const { pending } = asked;
  async function prepare(ctx: Context, judge: Model): Promise<{ brief: JudgeBrief; makers: string[] }> {
    const isRoutine = consequenceOf(asked.card, asked.board) === "routine";
    const objection = isRoutine ? null : await objectionTo(ctx, asked, judge);
    if (objection) throw new Error(objection);
    return { brief: await briefFor(ctx, asked, pending), makers: await makersOf(ctx, asked) };
  }

  const hearing = await hearJudge(app, prepare, signal);
  const { check, usage } = hearing;
  const apply: Answer<Handoff>["apply"] = async (ctx, subject) => {
    const { run, card } = subject;
    const failure = countFailure(hearing, run.judgeErrors, pending.checks);
    if (check.judge) {
      await clearJudgeAlert(ctx);
      const { verdict, reason, model } = check.judge;
      await noteOnCard(ctx, card, { event: "judged", payload: { verdict, reason, model }, runId: run.id });
    }
    // Later failures stay out of the card's history, which a long outage would fill.
    if (failure && failure.tries > run.judgeErrors && failure.tries <= CARD_JUDGE_TRIES) {
      const { error, tries } = failure;
      await noteOnCard(ctx, card, { event: "judge_failed", payload: { error, tries }, runId: run.id });
    }
    // A card that is held has an alert of its own.
    if (failure && consequenceOf(card, subject.board) === "routine" && isGivenUp("routine", failure))
      await alertOfJudge(ctx, failure.error);
    return decide(ctx, subject, { ...pending, checks: [...pending.checks, check] }, failure);
  };
  return { usage, apply };
}
