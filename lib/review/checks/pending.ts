import type { CardRow } from "@/lib/cards";
import { resolveAttention } from "@/lib/cards/attention";
import type { CheckView } from "@/lib/model/checks";
import { Refusal } from "@/lib/model/errors";
import { fromJson } from "@/lib/model/json";
import type { ChangesView } from "@/lib/model/views/history";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Board, Run } from "@/lib/platform/db";
import { type Evidence, recordRefusedHandoff, type Submission } from "@/lib/runs";

export interface Subject {
  run: Run;
  card: CardRow;
  board: Board;
}

/** A frozen hand-off on its way through the checks. It is stored on the run while it waits for an answer. */
export interface Pending {
  artifactIds: number[];
  checks: CheckView[];
  changes?: ChangesView;
  reply: string | null;
  /** A digest of the workspace's files; null if it has none. */
  fingerprint: string | null;
  processes: { pid: number; birth: string; command: string }[];
}

export function submissionOf(run: Run): Submission {
  if (run.submission === null) throw new Refusal("conflict", `Run ${run.id} has submitted no hand-off.`);
  return fromJson(run.submission);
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

export function alertKey(run: Pick<Run, "id">): string {
  return `checks:${run.id}`;
}

export function clearAlert(ctx: WriteContext, run: Pick<Run, "id">): Promise<void> {
  return resolveAttention(ctx, alertKey(run));
}
