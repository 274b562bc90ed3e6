import type { CheckView, GoalContract } from "@/lib/model/checks";
import type { GoalEvidence } from "@/lib/model/handoffs";
import { errandRunJson } from "@/lib/model/json-columns";
import type { GoalState } from "@/lib/model/views/conversations";
import type { App } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { makersOf } from "@/lib/review/checks";
import {
  type Answer,
  askAbout,
  clearJudgeAlert,
  countFailure,
  hearJudge,
  type JudgeBrief,
  type JudgedKind,
} from "@/lib/review/judge";
import { askAgain, decideGoal } from "./goal";
import { type Chat, chatOfRun } from "./store";

interface JudgedGoal {
  run: Run;
  chat: Chat;
  goal: GoalState;
  evidence: GoalEvidence;
}

const GOALS: JudgedKind<JudgedGoal> = {
  async load(ctx, run) {
    const chat = await chatOfRun(ctx, run);
    const evidence = errandRunJson.evidence.read(run);
    return chat.goal && evidence && { run, chat, goal: chat.goal, evidence };
  },
  payer: ({ chat }) => ({ boardSlug: chat.boardSlug, card: null }),
  async ask(app, { run: asked, goal: { title, contract }, evidence }, signal) {
    const brief = briefOnReply(app, { title, contract, ...evidence });
    const work = { run: asked, card: { modelOverride: null } };
    const hearing = await hearJudge(app, async (ctx) => ({ brief, makers: await makersOf(ctx, work) }), signal);
    const { check, usage } = hearing;
    const apply: Answer<JudgedGoal>["apply"] = async (ctx, { run, chat, goal }) => {
      if (check.judge) await clearJudgeAlert(ctx);
      if (JSON.stringify(goal.contract) !== JSON.stringify(contract))
        return askAgain(ctx, chat, run, { dueAt: ctx.now });
      const gates = withLateGates(goal, evidence.checks);
      const failure = countFailure(hearing, run.judgeErrors, gates);
      return decideGoal(ctx, { run, chat, goal }, { ...evidence, checks: [...gates, check] }, failure);
    };
    return { usage, apply };
  },
};

/** Puts a goal's turn to the judge. */
export function judgeGoal(app: App, runId: number, signal: AbortSignal): Promise<void> {
  return askAbout(app, GOALS, runId, signal);
}

/** A gate that was added while the judge was reading has not passed. */
function withLateGates(goal: GoalState, checks: CheckView[]): CheckView[] {
  const late = goal.gates.length > checks.length;
  const detail = "It was added after this turn, and runs after the next";
  return late ? [...checks, { kind: "gate", name: "A new gate", passed: false, detail }] : checks;
}

/** A conversation makes no hand-off, so the judge gets only the reply and the checks. */
export function briefOnReply(
  { clock }: App,
  asked: GoalEvidence & { title: string; contract: GoalContract | null },
): JudgeBrief {
  const noHandoff = { body: null, requestedChanges: null, summary: null, metadata: null, changes: null, diff: null };
  return { ...asked, ...noHandoff, claimsDone: null, artifacts: [], now: clock.now() };
}
