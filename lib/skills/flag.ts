import { openAttention, resolveAttention } from "@/lib/attention";
import type { Context, WriteContext } from "@/lib/core";
import type { Prisma, SkillVersion } from "@/lib/db";
import { appendEvent } from "@/lib/events";
import { SKILLS_PATH, type SkillOutcomes } from "@/lib/model/views/patches";
import { compareVersions } from "./compare";

const LATEST_CARDS = 200;

export type VersionRow = Omit<SkillVersion, "text">;

export function lastSeenVersion(ctx: Context, skill: string): Promise<VersionRow | null> {
  return ctx.db.skillVersion.findFirst({ where: { skill }, orderBy: { turn: "desc" }, omit: { text: true } });
}

export async function outcomesOf(
  ctx: Context,
  versionId: number | null,
  only: Prisma.SkillTrialWhereInput = {},
): Promise<SkillOutcomes> {
  const counts = { passed: 0, failed_check: 0, changes_requested: 0, rejected: 0, unknown: 0 };
  if (versionId === null) return counts;
  const trials = await ctx.db.skillTrial.findMany({
    where: { versionId, ...only },
    select: { outcome: true },
    orderBy: { id: "desc" },
    take: LATEST_CARDS,
  });
  for (const { outcome } of trials)
    counts[outcome && outcome in counts ? (outcome as keyof SkillOutcomes) : "unknown"] += 1;
  return counts;
}

export function flagKey(skill: string): string {
  return `skill:${skill}`;
}

/** Keeps an alert open for as long as the skill's current version is worse than the one before. */
export async function reconsiderFlag(ctx: WriteContext, skill: string): Promise<void> {
  const openKey = flagKey(skill);
  const version = await lastSeenVersion(ctx, skill);
  if (!version?.previousId || version.keptBy !== null) return resolveAttention(ctx, openKey);
  const { comparison, explanation } = compareVersions(
    await outcomesOf(ctx, version.id),
    await outcomesOf(ctx, version.previousId),
  );
  if (comparison !== "worse") return resolveAttention(ctx, openKey);
  if ((await ctx.db.attention.updateMany({ where: { openKey }, data: { detail: explanation } })).count > 0) return;
  const title = `The skill ${skill} does worse since it was changed`;
  await openAttention(ctx, openKey, { kind: "alert", role: "reviewer", title, detail: explanation, link: SKILLS_PATH });
  await appendEvent(ctx, { kind: "skill_flagged", payload: { skill, version: version.hash } });
}
