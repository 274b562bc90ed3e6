import { z } from "zod";
import { messageOf } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { epoch } from "@/lib/model/time";
import { type SkillVersionView, type SkillView, skillView } from "@/lib/model/views/patches";
import { boardScope, type Context, read } from "@/lib/platform/context";
import { compareVersions } from "./compare";
import { findSkillFiles, type SkillFile } from "./find";
import { baselineOf, outcomesOf, type VersionRow } from "./flag";
import { attempt, loadSkill, locateSkill, skillKey } from "./installed";
import { noSuchSkill } from "./load";
import { readSkill } from "./read";

const LATEST_VERSIONS = 10;

export const listSkills = read({
  summary: "List skills, with how the cards that used each version fared",
  route: "GET /skills",
  access: ["read"],
  input: z.strictObject({ name: field.label.optional() }),
  output: z.array(skillView).describe("Flagged ones first"),
  async run(ctx, { name }) {
    const { home } = ctx.app;
    const files = name === undefined ? findSkillFiles(home) : [locateSkill(home, name) ?? noSuchSkill(name)];
    const skills: SkillView[] = [];
    for (const file of files) skills.push(await toSkillView(ctx, file));
    return skills.sort((a, b) => Number(b.flagged) - Number(a.flagged) || a.name.localeCompare(b.name));
  },
});

async function toSkillView(ctx: Context, file: SkillFile): Promise<SkillView> {
  const name = skillKey(ctx.app.home, file);
  const { hash, text } = attempt(() => loadSkill(ctx.app.home, file)) ?? {};
  const rows = await ctx.db.skillVersion.findMany({
    where: { skill: name },
    omit: { text: true },
    orderBy: { turn: "desc" },
    take: LATEST_VERSIONS,
  });
  const versions: SkillVersionView[] = [];
  for (const row of rows) versions.push(await toVersionView(ctx, row, row.hash === hash));
  if (hash !== undefined && !versions.some(({ current }) => current)) {
    versions.push({
      hash,
      current: true,
      first_seen_at: null,
      patch: null,
      outcomes: await outcomesOf(ctx, null),
      comparison: "unknown",
      explanation: "No run has used it yet.",
      kept_by: null,
    });
  }
  versions.sort((a, b) => Number(b.current) - Number(a.current));
  const flagged = versions.some((one) => one.current && one.comparison === "worse" && one.kept_by === null);
  const about = text === "" ? { description: null, problem: "The file is empty." } : describe(file);
  return { name, ...about, flagged, versions };
}

async function toVersionView(ctx: Context, row: VersionRow, current: boolean): Promise<SkillVersionView> {
  const seen = boardScope(ctx.actor);
  const outcomes = await outcomesOf(ctx, row.id, seen);
  const applied = row.patchId && (await ctx.db.patch.count({ where: { id: row.patchId, status: "applied", ...seen } }));
  return {
    hash: row.hash,
    current,
    first_seen_at: epoch(row.createdAt),
    patch: applied ? row.patchId : null,
    outcomes,
    ...compareVersions(outcomes, await baselineOf(ctx, row, seen)),
    kept_by: row.keptBy,
  };
}

function describe(file: SkillFile): Pick<SkillView, "description" | "problem"> {
  try {
    return { description: readSkill(file).description, problem: null };
  } catch (error) {
    return { description: null, problem: messageOf(error) };
  }
}
