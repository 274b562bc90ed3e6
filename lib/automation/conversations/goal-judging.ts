import { SYSTEM } from "@/lib/model/access";
import { backoffSeconds } from "@/lib/model/backoff";
import type { CheckView, GoalContract } from "@/lib/model/checks";
import { GOAL_JUDGE_TRIES } from "@/lib/model/conversations";
import { messageOf } from "@/lib/model/errors";
import type { GoalEvidence } from "@/lib/model/handoffs";
import { errandRunJson } from "@/lib/model/json-columns";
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
import { modelFor, UnusableAnswer } from "@/lib/platform/llm";
import { judgeCheck } from "@/lib/review/checks";
import type { JudgeBrief } from "@/lib/review/judge";
import { recordSpend } from "@/lib/runs/breakers";
import { carryOn, decideGoal, pauseGoal } from "./goal";
import { type Chat, chatOfRun, saveChat } from "./store";

const RETRY_SECONDS = 5;

export type Hearing = { usage?: ModelUsage } & ({ check: CheckView } | { error: string });

/** Puts a goal's turn to the judge, outside any transaction. */
export async function judgeGoal(app: App, runId: number, signal: AbortSignal): Promise<void> {
  const scope = { app, actor: SYSTEM };
  const asked = await inReadTransaction(scope, (ctx) => loadJudged(ctx, runId));
  const evidence = errandRunJson.evidence.read(asked?.run);
  if (!asked?.chat.goal || !evidence) return;
  const { title, contract } = asked.chat.goal;
  const hearing = await hear(app, { title, contract, ...evidence }, signal);
  await inWriteTransaction(scope, async (ctx) => {
    await chargeFor(ctx, asked.chat, hearing.usage, "judge");
    // The goal may have been paused or replaced while the answer was on its way.
    const { run, chat } = (await loadJudged(ctx, runId)) ?? {};
    if (!run || !chat?.goal || run.evidence !== asked.run.evidence) return;
    if (JSON.stringify(chat.goal.contract) !== JSON.stringify(contract))
      return askAgain(ctx, chat, run, { dueAt: ctx.now });
    const gates = withLateGates(chat, evidence.checks);
    const tries = run.judgeErrors + 1;
    if ("check" in hearing) {
      const checks = [...gates, hearing.check];
      await decideGoal(ctx, chat, chat.goal, { ...evidence, checks }, hearing.check.judge ?? null);
    } else if (gates.some(({ passed }) => passed === false)) {
      await decideGoal(ctx, chat, chat.goal, { ...evidence, checks: gates }, null);
    } else if (tries < GOAL_JUDGE_TRIES) {
      // A judge's failure is no verdict, and no turn is spent on it.
      const dueAt = addSeconds(ctx.now, backoffSeconds(RETRY_SECONDS, tries));
      return askAgain(ctx, chat, run, {
        dueAt,
        judgeErrors: tries,
        note: `The judge will be asked again. ${hearing.error}`,
      });
    } else await pauseGoal(ctx, chat, `The judge did not answer, in ${tries} tries. ${hearing.error}`);
    await carryOn(ctx, chat, run);
  });
}

/** A gate that was added while the judge was reading has not passed. */
function withLateGates({ goal }: Chat, checks: CheckView[]): CheckView[] {
  const late = (goal?.gates.length ?? 0) > checks.length;
  const detail = "It was added after this turn, and runs after the next";
  return late ? [...checks, { kind: "gate", name: "A new gate", passed: false, detail }] : checks;
}

export async function hear(
  app: App,
  asked: GoalEvidence & { title: string; contract: GoalContract | null },
  signal: AbortSignal,
): Promise<Hearing> {
  const nothingHandedIn = {
    body: null,
    requestedChanges: null,
    summary: null,
    metadata: null,
    changes: null,
    diff: null,
  };
  const brief: JudgeBrief = { ...asked, ...nothingHandedIn, claimsDone: null, artifacts: [], now: app.clock.now() };
  try {
    const model = await inReadTransaction({ app, actor: SYSTEM }, (ctx) => modelFor(ctx, "judge"));
    return await judgeCheck(app, model, brief, signal);
  } catch (error) {
    signal.throwIfAborted();
    return { error: messageOf(error), usage: error instanceof UnusableAnswer ? error.usage : undefined };
  }
}

export async function chargeFor(
  ctx: WriteContext,
  chat: Chat,
  usage: ModelUsage | undefined,
  source: "judge" | "summary",
): Promise<void> {
  if (!usage) return;
  const tokens = (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
  await recordSpend(ctx, { boardSlug: chat.boardSlug, card: null, source, tokens, costUsd: usage.cost_usd });
}

async function askAgain(ctx: WriteContext, chat: Chat, { id }: Run, data: Partial<Run>): Promise<void> {
  await ctx.db.run.updateMany({ where: { id }, data });
  await saveChat(ctx, chat);
}

async function loadJudged(ctx: Context, id: number): Promise<{ run: Run; chat: Chat } | null> {
  const run = await ctx.db.run.findFirst({ where: { id, phase: "judging" } });
  return run && { run, chat: await chatOfRun(ctx, run) };
}
