import { z } from "zod";
import { LOCAL_HOST } from "@/lib/model/access";
import { listDependents, nameDependents } from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { UNDER_WAY } from "@/lib/model/repositories";
import { repositoryView } from "@/lib/model/views/repositories";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { dropChores } from "./chores";
import { repositoryGuard } from "./guard";
import { toRepositoryView } from "./list";
import { loadRepository, noteUpdate } from "./store";

export const removePlace = write({
  summary: "Remove a repository's place on a host, which then gets its commits from the home. No file is touched",
  route: "DELETE /repos/{name}/places/{host}",
  access: ["install"],
  guard: repositoryGuard,
  input: z.strictObject({ name: field.boardSlug, host: field.name }),
  output: repositoryView,
  async run(ctx, { name, host }) {
    const repository = await loadRepository(ctx, name);
    if (host === repository.homeHost)
      throw new Refusal("conflict", `${host} is the home of ${name}. Give it another home first.`, { field: "host" });
    const { count } = await ctx.db.place.deleteMany({ where: { repoName: name, host } });
    if (count === 0) throw new Refusal("not_found", `${name} has no place on ${host}.`, { field: "host" });
    await noteUpdate(ctx, name, ["places"]);
    return toRepositoryView(ctx, repository);
  },
});

export const removeRepository = write({
  summary: "Forget a repository that nothing uses any more. No file is touched",
  route: "DELETE /repos/{name}",
  access: ["install"],
  guard: repositoryGuard,
  input: z.strictObject({ name: field.boardSlug }),
  output: repositoryView,
  async run(ctx, { name }) {
    const view = await toRepositoryView(ctx, await loadRepository(ctx, name));
    // Unlike other removals it cannot be forced: approved work would lose its gates and its way to land.
    const users = await ctx.app.dependentsOf(ctx, { kind: "repo", name });
    if (users.length > 0)
      throw new Refusal("conflict", `${name} is still used by ${nameDependents(users)}.`, {
        dependents: listDependents(users),
      });
    await forget(ctx, name);
    return view;
  },
});

/** What a host's absence means for the repositories whose work lands there. */
export async function warningsOfHome(ctx: Context, host: string): Promise<string[]> {
  return (await ctx.db.direct.all("Repository", { homeHost: host })).map(
    ({ name }) =>
      `${host} is the home of the repository ${name}, whose work cannot land until it has another: \`muster repos set ${name} --home HOST\`.`,
  );
}

/**
 * Forgets the places on a host that is being removed, and says so. Where work lands is an admin's choice, so only a
 * repository that no admin named is moved or forgotten with its home.
 */
export async function forgetPlacesOn(ctx: WriteContext, host: string): Promise<string[]> {
  const notes: string[] = [];
  for (const { repoName: name } of await ctx.db.direct.all("Place", { host })) {
    const { homeHost, named } = await loadRepository(ctx, name);
    await ctx.db.place.deleteMany({ where: { repoName: name, host } });
    await noteUpdate(ctx, name, ["places"]);
    if (homeHost !== host) notes.push(`The repository ${name} no longer has a place on ${host}.`);
    else if (named) throw stillHome(host, name, `, or remove it with \`muster repos remove ${name}\``);
    else notes.push(await rehome(ctx, name, host));
  }
  await dropChores(ctx, { OR: [{ host }, { askedBy: host }] });
  return notes;
}

async function rehome(ctx: WriteContext, name: string, from: string): Promise<string> {
  const places = await ctx.db.direct.all("Place", { repoName: name, problem: null });
  const next = places.find(({ host }) => host === LOCAL_HOST) ?? places[0];
  if (next) {
    await ctx.db.direct.update("Repository", { name }, { homeHost: next.host });
    return `The work of ${name} now lands in ${next.location} on ${next.host}.`;
  }
  const waiting = await ctx.db.direct.one("Landing", { repoName: name, status: [...UNDER_WAY, "open"] });
  if (waiting) throw stillHome(from, name, `, or archive ${waiting.cardId}, which waits to land there`);
  await forget(ctx, name);
  return `The repository ${name} was only on ${from}, and is forgotten. Its cards look for their path on the next host.`;
}

function stillHome(host: string, name: string, otherwise: string): Refusal {
  const move = `\`muster repos set ${name} --home HOST --location PATH\``;
  return new Refusal("conflict", `${host} is the home of the repository ${name}. Move that with ${move}${otherwise}.`);
}

async function forget(ctx: WriteContext, name: string): Promise<void> {
  // A later repository may take the name and be another project, so cards go by their path again.
  await ctx.db.card.updateMany({ where: { repoName: name }, data: { repoName: null } });
  // Only archived boards can still name it, and nobody can change those.
  await ctx.db.board.updateMany({ where: { defaultRepo: name }, data: { defaultRepo: null } });
  await ctx.db.form.updateMany({ where: { repo: name }, data: { repo: null } });
  await ctx.db.place.deleteMany({ where: { repoName: name } });
  await ctx.db.repository.delete({ where: { name } });
  await appendEvent(ctx, { kind: "repo_removed", payload: { name } });
}
