import { z } from "zod";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { repositoryView } from "@/lib/model/views/repositories";
import { type Context, write } from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { repositoryGuard } from "./guard";
import { toRepositoryView } from "./list";
import { type Draft, lookAt, requireHost, savePlace } from "./look";
import { locationField, repositorySettings, requireWayToLand, settingColumns } from "./settings";
import { loadRepository, noteUpdate } from "./store";

const updatedInput = z.strictObject({
  name: field.boardSlug,
  ...repositorySettings.shape,
  home: field.name.optional().describe("The host where work lands"),
  location: locationField.optional().describe("Where it is now: a path, or a URL. The host looks there again"),
  host: field.name.optional().describe("The host of that location; the home if omitted"),
});
type Changes = z.output<typeof updatedInput>;

export const updateRepository = write({
  summary:
    "Change a repository's settings, its home, or its place on a host. Cards that have started keep their target",
  route: "PATCH /repos/{name}",
  access: ["install"],
  guard: repositoryGuard,
  input: updatedInput,
  output: repositoryView,
  prepare: (outer, input) => lookAt(outer, async (ctx) => (await planChange(ctx, input)).draft),
  async run(ctx, input, finding) {
    const { repository, draft, movesHome } = await planChange(ctx, input);
    if (isRefusal(finding)) throw finding;
    if (movesHome && !finding) {
      const message = `${repository.homeHost} did not answer, so nothing could land there. Make it the home once it is back.`;
      throw new Refusal("conflict", message, { field: "home" });
    }
    const { name, ...changes } = input;
    await noteUpdate(ctx, name, Object.keys(given(changes)));
    if (draft) return toRepositoryView(ctx, await savePlace(ctx, draft, finding));
    await ctx.db.direct.update("Repository", { name }, repository);
    return toRepositoryView(ctx, repository);
  },
});

/** `draft` is null for a change that no host has to check. */
async function planChange(
  ctx: Context,
  { name, home, location, host: asked, ...settings }: Changes,
): Promise<{ repository: Repository; draft: Draft | null; movesHome: boolean }> {
  const known = await loadRepository(ctx, name);
  if (asked !== undefined && location === undefined)
    throw new Refusal("invalid", "A host goes with the location of its place.", { field: "location" });
  const homeHost = home ?? known.homeHost;
  const repository = { ...known, ...(await settingColumns(ctx, settings, known)), named: true, homeHost };
  const host = asked ?? homeHost;
  const movesHome = homeHost !== known.homeHost;
  const isForHome = movesHome || repository.branch !== known.branch || repository.land !== known.land;
  if (host !== homeHost && isForHome)
    throw new Refusal("invalid", "Change a place that is not the home by itself, since the home must check the rest.");
  if (movesHome || location) await requireHost(ctx, host, asked ? "host" : "home");
  const atHome = (host === homeHost && location) || (await locationOn(ctx, name, homeHost));
  requireWayToLand(repository.land, atHome);
  // A repository that becomes named takes its target from what the home has checked out.
  const needsLook = isForHome || location !== undefined || !known.named;
  return { repository, movesHome, draft: needsLook ? { repository, host, location: location ?? atHome } : null };
}

async function locationOn(ctx: Context, repoName: string, host: string): Promise<string> {
  const place = await ctx.db.direct.one("Place", { repoName, host });
  if (place) return place.location;
  const message = `${repoName} has no place on ${host}. Add one with \`muster repos add ${repoName} PATH --host ${host}\`.`;
  throw new Refusal("conflict", message, { field: "home" });
}
