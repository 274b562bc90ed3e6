import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { judgedCount } from "@/lib/model/skills";
import { SKILLS_PATH, type SkillOutcomes } from "@/lib/model/views/patches";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Prisma, SkillVersion } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { compareVersions, MIN_SAMPLE } from "./compare";

const LATEST_CARDS = 200;
const VERSIONS_BACK = 20;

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
  // Only judged cards fill the window: otherwise mere use would push a bad record out of it.
  const trials = await ctx.db.skillTrial.findMany({
    where: { versionId, ...only, outcome: { not: null } },
    select: { outcome: true },
    orderBy: { id: "desc" },
    take: LATEST_CARDS,
  });
  for (const { outcome } of trials) counts[outcome as keyof SkillOutcomes] += 1;
  return { ...counts, unknown: await ctx.db.skillTrial.count({ where: { versionId, ...only, outcome: null } }) };
}

/** What a version is set against. One that was replaced before it had a record of its own is passed over. */
export async function baselineOf(
  ctx: Context,
  version: VersionRow,
  only?: Prisma.SkillTrialWhereInput,
): Promise<SkillOutcomes | null> {
  const seen = new Set([version.id]);
  let nearest: SkillOutcomes | null = null;
  let id = version.previousId;
  while (id !== null && !seen.has(id) && seen.size <= VERSIONS_BACK) {
    seen.add(id);
    const outcomes = await outcomesOf(ctx, id, only);
    if (judgedCount(outcomes) >= MIN_SAMPLE) return outcomes;
    nearest ??= outcomes;
    id = (await ctx.db.skillVersion.findUnique({ where: { id }, select: { previousId: true } }))?.previousId ?? null;
  }
  return nearest;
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
    await baselineOf(ctx, version),
  );
  if (comparison !== "worse") return resolveAttention(ctx, openKey);
  if ((await ctx.db.attention.updateMany({ where: { openKey }, data: { detail: explanation } })).count > 0) return;
  const title = `The skill ${skill} does worse since it was changed`;
  await openAttention(ctx, openKey, { kind: "alert", role: "reviewer", title, detail: explanation, link: SKILLS_PATH });
  await appendEvent(ctx, { kind: "skill_flagged", payload: { skill, version: version.hash } });
}
