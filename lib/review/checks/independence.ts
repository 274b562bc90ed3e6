import type { Context } from "@/lib/platform/context";
import type { Card, Model, Run } from "@/lib/platform/db";
import { namesAModel, objectionToOwn } from "@/lib/review/judge";
import { declaredModel } from "@/lib/runs/lanes";

interface Work {
  run: Pick<Run, "lane" | "model">;
  card: Pick<Card, "modelOverride"> & { id?: string };
}

/** Every model that had a hand in the work: the one that was asked for, and those that its agents reported. */
export async function makersOf(ctx: Context, { run, card }: Work): Promise<string[]> {
  const lane = await ctx.db.lane.findUnique({ where: { name: run.lane ?? "" } });
  const where = { cardId: card.id ?? "", queue: "ready", outputTokens: { gt: 0 } };
  const earlier = card.id ? await ctx.db.run.findMany({ where, select: { model: true } }) : [];
  const models = [declaredModel(card.modelOverride, lane), run.model, ...earlier.map(({ model }) => model)];
  return models.filter((model) => model !== null);
}

/** Why this model cannot be trusted to judge the run's work, or null if it can. */
export async function objectionTo(ctx: Context, work: Work, judge: Model): Promise<string | null> {
  const own = objectionToOwn(await makersOf(ctx, work), [judge.modelId]);
  if (own) return own;
  const lane = await ctx.db.lane.findUnique({ where: { name: work.run.lane ?? "" } });
  if (!lane || lane.kind === "command" || lane.kind === "manual") return null;
  const declared = declaredModel(work.card.modelOverride, lane);
  if (declared && namesAModel(declared)) return null;
  return `The lane ${lane.name} declares no model, so the judge cannot be shown to differ from it. Name the lane's model.`;
}
