import type { CardRow } from "@/lib/cards";
import { openAttention, resolveAttention } from "@/lib/cards/attention";
import type { CheckView } from "@/lib/model/checks";
import { Refusal } from "@/lib/model/errors";
import type { Pending, Submission } from "@/lib/model/handoffs";
import { runJson } from "@/lib/model/json-columns";
import { addSeconds } from "@/lib/model/time";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Board, Run } from "@/lib/platform/db";
import { type Evidence, recordRefusedHandoff } from "@/lib/runs";

export interface Subject {
  run: Run;
  card: CardRow;
  board: Board;
}

export function submissionOf(run: Run): Submission {
  const submission = runJson.submission.read(run);
  if (!submission) throw new Refusal("conflict", `Run ${run.id} has submitted no hand-off.`);
  return submission;
}

export function failedChecks({ checks }: Pick<Pending, "checks">): CheckView[] {
  return checks.filter((check) => check.passed === false);
}

export async function evidenceOf(
  ctx: Context,
  { artifactIds, checks, changes }: Pick<Pending, "artifactIds" | "checks" | "changes">,
): Promise<Evidence> {
  const rows = artifactIds.length > 0 ? await ctx.db.attachment.findMany({ where: { id: { in: artifactIds } } }) : [];
  return { artifacts: artifactIds.flatMap((id) => rows.find((row) => row.id === id) ?? []), checks, changes };
}

/** Keeps a hand-off that will not be applied, with what its checks found, and clears it from the run. */
export async function keepRefusedHandoff(ctx: WriteContext, { run, card }: Subject, pending: Pending): Promise<void> {
  await recordRefusedHandoff(ctx, card, run.id, submissionOf(run), await evidenceOf(ctx, pending));
  await ctx.db.run.updateMany({
    where: { id: run.id },
    data: { submission: null, evidence: null, dueAt: null, note: null },
  });
  await clearAlert(ctx, run);
}

/** Leaves the hand-off with GitHub or the judge, to be asked about again after `seconds`. */
export async function askAgain(
  ctx: WriteContext,
  { run, card }: Subject,
  { note, seconds, alert, judgeErrors }: { note: string; seconds: number | null; alert: boolean; judgeErrors?: number },
): Promise<void> {
  const data = { note, dueAt: seconds === null ? null : addSeconds(ctx.now, seconds), judgeErrors };
  await ctx.db.run.updateMany({ where: { id: run.id }, data });
  const about = { title: card.title, detail: note, boardSlug: card.boardSlug, cardId: card.id };
  if (alert) await openAttention(ctx, alertKey(run), { kind: "alert", role: "admin", ...about });
  ctx.announce();
}

function alertKey(run: Pick<Run, "id">): string {
  return `checks:${run.id}`;
}

export function clearAlert(ctx: WriteContext, run: Pick<Run, "id">): Promise<void> {
  return resolveAttention(ctx, alertKey(run));
}
