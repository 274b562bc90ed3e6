import type { Context } from "@/lib/platform/context";
import type { Card, Model, Run } from "@/lib/platform/db";
import { sameModel } from "@/lib/review/judge";
import { declaredModel } from "@/lib/runs/lanes";

interface Work {
  run: Pick<Run, "lane" | "model">;
  card: Pick<Card, "modelOverride">;
}

/** Why this model cannot be trusted to judge the run's work, or null if it can. */
export async function objectionTo(ctx: Context, { run, card }: Work, judge: Model): Promise<string | null> {
  const lane = await ctx.db.lane.findUnique({ where: { name: run.lane ?? "" } });
  const declared = declaredModel(card.modelOverride, lane);
  const shared = [declared, run.model].find((model) => model && sameModel(model, judge.modelId));
  if (shared) return `The judge's model is the maker's own (${shared}). Give another model the judge role.`;
  const hasNoModel = !lane || lane.kind === "command" || lane.kind === "manual";
  if (declared || hasNoModel) return null;
  return `The lane ${lane.name} declares no model, so the judge cannot be shown to differ from it. Set the lane's --model.`;
}
