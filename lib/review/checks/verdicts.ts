import type { CheckView, Verdict } from "@/lib/model/checks";
import { firstLine, formatAge } from "@/lib/model/format";
import type { Pending } from "@/lib/model/handoffs";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import type { App } from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";
import { UnusableAnswer } from "@/lib/platform/llm";
import { askJudge, type JudgeBrief } from "@/lib/review/judge";

const MAX_PROCESS_WAIT_SECONDS = 24 * 3600;
/** Waiting is free, but a goal that does nothing else must still come to an end. */
const FREE_WAITS_PER_TURN = 3;

/** Asks the judge, for a card or a conversation alike. It throws whatever is no verdict. */
export async function judgeCheck(
  app: App,
  model: Model,
  brief: JudgeBrief,
  signal: AbortSignal,
): Promise<{ check: CheckView; verdict: Verdict; usage: ModelUsage }> {
  const { verdict, usage } = await askJudge(app, model, brief, signal);
  const passed = verdict.verdict === "done";
  const skipped = passed && brief.contract?.criteria.length && verdict.findings.find(({ met }) => met === null);
  if (skipped) {
    throw new UnusableAnswer(model, `it says done, with no finding on "${firstLine(skipped.criterion, 80)}".`, usage);
  }
  const judge = { ...verdict, model: model.modelId };
  return { check: { kind: "judge", name: "The judge", passed, detail: verdict.reason, judge }, verdict, usage };
}

export function mayWaitAgain(turnsTaken: number, maxTurns: number): boolean {
  return turnsTaken <= maxTurns * FREE_WAITS_PER_TURN;
}

type Process = Pending["processes"][number];

export function waitOf(verdict: Verdict, processes: Process[]): { seconds: number; process?: Process; note: string } {
  const process = processes.find(({ pid }) => pid === verdict.wait_pid);
  const seconds = process ? MAX_PROCESS_WAIT_SECONDS : (verdict.wait_seconds ?? 0);
  const note = `Waits for ${process ? `process ${process.pid}` : formatAge(seconds)}: ${verdict.reason}`;
  return { seconds, process, note };
}
