import type { SkillOutcomes } from "@/lib/model/views/patches";
import type { WriteContext } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { lastSeenVersion, reconsiderFlag } from "./flag";
import type { SkillText } from "./installed";

/** Records that a skill's file now holds this text, whoever wrote it. Gives the version's id. */
export async function noteVersion(
  ctx: WriteContext,
  { skill, hash, text }: SkillText,
  patchId?: number,
): Promise<number> {
  const last = await lastSeenVersion(ctx, skill);
  if (last?.hash === hash) return last.id;
  const turn = (last?.turn ?? 0) + 1;
  const { id } = await ctx.db.skillVersion.upsert({
    where: { skill_hash: { skill, hash } },
    create: { skill, hash, text, turn, patchId, previousId: last?.id, createdAt: ctx.now },
    // A revert brings back an old version with its own past; a patch sets it against what it replaces.
    update: { turn, ...(patchId !== undefined && { patchId, previousId: last?.id, keptBy: null }) },
    select: { id: true },
  });
  await reconsiderFlag(ctx, skill);
  return id;
}

export async function recordUse(
  ctx: WriteContext,
  { id: runId, cardId, boardSlug, queue }: Pick<Run, "id" | "cardId" | "boardSlug" | "queue">,
  skills: SkillText[],
): Promise<void> {
  for (const used of skills) {
    const versionId = await noteVersion(ctx, used);
    const use = { runId, versionId };
    await ctx.db.skillUse.upsert({ where: { runId_versionId: use }, create: use, update: {} });
    // What a reviewing agent reads did not shape the work.
    if (cardId === null || queue === "review") continue;
    const key = { cardId, skill: used.skill };
    const trial = await ctx.db.skillTrial.findUnique({ where: { cardId_skill: key } });
    if (trial) {
      if (trial.outcome === null) await ctx.db.skillTrial.update({ where: { id: trial.id }, data: { versionId } });
    } else if ((await ctx.db.handoff.count({ where: { cardId, kind: { not: "progress" } } })) === 0) {
      await ctx.db.skillTrial.create({ data: { ...key, versionId, boardSlug } });
    }
  }
}

type Outcome = Exclude<keyof SkillOutcomes, "unknown">;

/** The first word on a card's work stands, except that a rejection outweighs an earlier setback. */
export async function recordOutcome(ctx: WriteContext, cardId: string, outcome: Outcome): Promise<void> {
  const setbacks = outcome === "rejected" ? [{ outcome: { in: ["failed_check", "changes_requested"] } }] : [];
  const where = { cardId, OR: [{ outcome: null }, ...setbacks] };
  const trials = await ctx.db.skillTrial.findMany({ where, select: { skill: true } });
  if (trials.length === 0) return;
  await ctx.db.skillTrial.updateMany({ where, data: { outcome } });
  for (const { skill } of trials) await reconsiderFlag(ctx, skill);
}
