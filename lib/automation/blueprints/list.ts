import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { type BlueprintProblem, blueprintList, blueprintMatches } from "@/lib/model/views/blueprints";
import { type Context, read, readSetting } from "@/lib/platform/context";
import { type Blueprint, toBlueprintView } from "./blueprint";
import { BUILT_IN } from "./catalog";
import { installedPlugins } from "./from-plugins";
import { skillBlueprints } from "./from-skills";
import { matchName } from "./match";

export const listBlueprints = read({
  summary: "List blueprints",
  route: "GET /blueprints",
  access: ["read"],
  input: z.strictObject({}),
  output: blueprintList,
  async run(ctx) {
    const { blueprints, problems } = await loadAll(ctx);
    return { blueprints: blueprints.map((one) => toBlueprintView(ctx.actor, one)), problems };
  },
});

export const findBlueprints = read({
  summary: "Find blueprints by a name, its start, or a near spelling",
  route: "GET /blueprints/matches",
  access: ["read"],
  input: z.strictObject({ name: field.label }),
  output: blueprintMatches,
  async run(ctx, { name }) {
    const { matches, suggestions } = matchName((await loadAll(ctx)).blueprints, name);
    return { matches: matches.map((one) => toBlueprintView(ctx.actor, one)), suggestions };
  },
});

export async function loadBlueprint(ctx: Context, key: string): Promise<Blueprint> {
  const { matches, suggestions } = matchName((await loadAll(ctx)).blueprints, key);
  const exact = matches.find((one) => one.key === key.toLowerCase());
  if (exact) return exact;
  const near = [...matches.map((one) => one.key), ...suggestions];
  const hint = near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
  throw new Refusal("not_found", `There is no blueprint "${key}".${hint}`, { field: "key" });
}

/** Read afresh each time, so that a file counts as soon as it is saved. */
async function loadAll(ctx: Context): Promise<{ blueprints: Blueprint[]; problems: BlueprintProblem[] }> {
  const disabled = await readSetting(ctx, "disabled_plugins");
  const plugins = installedPlugins(ctx.app.home).filter(({ name }) => !disabled.includes(name));
  const found = [skillBlueprints(ctx), ...plugins.map((plugin) => plugin.found)];
  return {
    blueprints: [...BUILT_IN, ...found.flatMap(({ blueprints }) => blueprints)],
    problems: found.flatMap(({ problems }) => problems),
  };
}
