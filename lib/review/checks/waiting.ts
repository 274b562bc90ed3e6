import { runJson } from "@/lib/model/json-columns";
import type { HandoffContent } from "@/lib/model/views/history";
import type { Context } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { handoffHash, toArtifactView } from "@/lib/runs";
import { evidenceOf, submissionOf } from "./pending";

/** The hand-off that is with GitHub or the judge, so that nobody need override it unseen. */
export async function waitingHandoff(
  ctx: Context,
  { currentRunId: id }: Card,
): Promise<(HandoffContent & { hash: string }) | null> {
  const run = id === null ? null : await ctx.db.run.findUnique({ where: { id } });
  const pending = runJson.evidence.read(run);
  if (!run || !pending) return null;
  const { summary, result, metadata } = submissionOf(run);
  const { artifacts, checks, changes = null } = await evidenceOf(ctx, pending);
  const content = { summary, result, metadata, artifacts: artifacts.map(toArtifactView), checks, changes };
  return { ...content, hash: handoffHash(["waiting", run.id, run.turns], content) };
}
