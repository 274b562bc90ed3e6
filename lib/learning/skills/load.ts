import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { shortHash } from "@/lib/model/skills";
import { boardScope, type Context, forbid, read, write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { reconsiderFlag } from "./flag";
import { loadSkill, locateSkill, type SkillText } from "./installed";
import { noteVersion, recordUse } from "./versions";

const version = z.string().regex(/^[0-9a-f]{7,64}$/, "must be a version's hash, or its first 7 digits or more");

export function noSuchSkill(name: string): never {
  throw new Refusal("not_found", `There is no skill "${name}". \`muster skills\` lists them.`);
}

function installed({ app: { home } }: Context, name: string): SkillText {
  return loadSkill(home, locateSkill(home, name)) ?? noSuchSkill(name);
}

export const useSkill = write({
  summary: "Read a skill, in order to follow it. A run is recorded as having used that version",
  route: "POST /skills/load",
  access: ["read"],
  input: z.strictObject({ name: field.label, version: version.optional().describe("The hash of an earlier version") }),
  output: z.object({ skill: z.string(), hash: z.string(), text: z.string() }),
  async run(ctx, { name, version: wanted }) {
    const current = installed(ctx, name);
    if (wanted !== undefined && !current.hash.startsWith(wanted)) {
      const where = { skill: current.skill, hash: { startsWith: wanted } };
      const earlier = await ctx.db.skillVersion.findFirst({ where, select: { skill: true, hash: true, text: true } });
      if (!earlier) throw new Refusal("not_found", `The skill ${current.skill} has no version ${wanted}.`);
      return earlier;
    }
    const { run } = ctx.actor;
    if (run) await recordUse(ctx, await ctx.db.run.findUniqueOrThrow({ where: { id: run.id } }), [current]);
    return current;
  },
});

export const keepSkill = write({
  summary: "Keep a skill's current version although it is flagged",
  route: "POST /skills/keep",
  access: ["approve"],
  input: z.strictObject({ name: field.label, version }),
  guard: { field: "version" },
  output: z.object({ skill: z.string(), hash: z.string() }),
  async run(ctx, { name, version: seen }) {
    const { actor } = ctx;
    if (actor.kind !== "person" || actor.boards !== null) {
      throw forbid("A skill reaches every board, so only a person who reviews on all of them can keep it.");
    }
    const current = installed(ctx, name);
    const { skill, hash } = current;
    if (!hash.startsWith(seen)) {
      const message = `${shortHash(seen)} is not the current version of ${skill}, which is now ${shortHash(hash)}.`;
      throw new Refusal("conflict", `${message} Nothing was kept.`);
    }
    await ctx.db.skillVersion.updateMany({
      where: { id: await noteVersion(ctx, current) },
      data: { keptBy: actor.name },
    });
    await reconsiderFlag(ctx, skill);
    await appendEvent(ctx, { kind: "skill_kept", payload: { skill, version: hash } });
    return { skill, hash };
  },
});

export const skillsOfRun = read({
  summary: "List the version of each skill that a run used",
  route: "GET /runs/{run_id}/skills",
  access: ["read"],
  input: z.strictObject({ run_id: field.rowId }),
  output: z.array(z.object({ skill: z.string(), hash: z.string() })),
  async run(ctx, { run_id: runId }) {
    if ((await ctx.db.run.count({ where: { id: runId, ...boardScope(ctx.actor) } })) === 0) {
      throw new Refusal("not_found", `There is no run ${runId}.`);
    }
    const uses = await ctx.db.skillUse.findMany({ where: { runId } });
    const where = { id: { in: uses.map(({ versionId }) => versionId) } };
    return ctx.db.skillVersion.findMany({ where, select: { skill: true, hash: true }, orderBy: { skill: "asc" } });
  },
});
