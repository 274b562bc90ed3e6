import { runJson } from "@/lib/model/json-columns";
import type { HandoffContent } from "@/lib/model/views/history";
import type { Context } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { toArtifactView } from "@/lib/runs";
import { evidenceOf, submissionOf } from "./pending";

/** The hand-off that is with GitHub or the judge, so that nobody need override it unseen. */
export async function waitingHandoff(ctx: Context, { currentRunId: id }: Card): Promise<HandoffContent | null> {
  const run = id === null ? null : await ctx.db.run.findUnique({ where: { id } });
  if (!run?.evidence) return null;
  const { summary, result, metadata } = submissionOf(run);
  const { artifacts, checks, changes = null } = await evidenceOf(ctx, runJson.evidence.read(run));
  return { summary, result, metadata, artifacts: artifacts.map(toArtifactView), checks, changes };
}
