import { z } from "zod";
import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { repositoryJson } from "@/lib/model/json-columns";
import type { LandMethod } from "@/lib/model/repositories";
import { epoch } from "@/lib/model/time";
import { type RepositoryView, repositoryView } from "@/lib/model/views/repositories";
import { type Context, read } from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { currentGates } from "../checks";
import { methodOf } from "./store";

export const listRepositories = read({
  summary: "List the repositories that a card can work in",
  route: "GET /repos",
  access: ["read"],
  input: z.strictObject({}),
  output: z.array(repositoryView),
  async run(ctx) {
    const all = await ctx.db.repository.findMany({ orderBy: [{ named: "desc" }, { name: "asc" }] });
    return Promise.all(all.filter((one) => isShown(ctx, one)).map((one) => toRepositoryView(ctx, one)));
  },
});

export const showRepository = read({
  summary: "Show a repository, with its place on each host",
  route: "GET /repos/{name}",
  access: ["read"],
  input: z.strictObject({ name: field.boardSlug }),
  output: repositoryView,
  async run(ctx, { name }) {
    const repository = await ctx.db.direct.one("Repository", { name });
    if (repository && isShown(ctx, repository)) return toRepositoryView(ctx, repository);
    throw new Refusal("not_found", `There is no repository named "${name}".`, { field: "name" });
  },
});

/** One that was only met through a card would tell of that card's board. */
function isShown({ actor }: Context, { named }: Repository): boolean {
  return named || can(actor, "install");
}

export async function toRepositoryView(ctx: Context, repository: Repository): Promise<RepositoryView> {
  const { name, named, branch, homeHost: home } = repository;
  const plain = {
    name,
    named,
    branch,
    home,
    land: repository.land as LandMethod | null,
    method: await methodOf(ctx, repository),
  };
  if (!can(ctx.actor, "route")) {
    const hidden = { remote: null, setup: null, forge: null, forge_url: null, token_variable: null };
    return { ...plain, ...hidden, places: [], copy: [], gates: [] };
  }
  const places = await ctx.db.place.findMany({ where: { repoName: name }, orderBy: { host: "asc" } });
  return {
    ...plain,
    places: places
      .toSorted((a, b) => Number(b.host === home) - Number(a.host === home))
      .map(({ host, location, problem, checkedAt }) => ({ host, location, problem, checked_at: epoch(checkedAt) })),
    remote: repository.remote,
    setup: repository.setup,
    copy: repositoryJson.copy.read(repository),
    gates: await currentGates(ctx, repositoryJson.gates.read(repository)),
    forge: repository.forge as RepositoryView["forge"],
    forge_url: repository.forgeUrl,
    token_variable: repository.tokenVariable,
  };
}
