import { z } from "zod";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { jobJson } from "@/lib/model/json-columns";
import { UNDER_WAY } from "@/lib/model/repositories";
import { repositoryView } from "@/lib/model/views/repositories";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { dropChores } from "./chores";
import { toRepositoryView } from "./list";
import { loadRepository, noteUpdate } from "./store";

const LISTED_CARDS = 5;

export const removePlace = write({
  summary: "Remove a repository's place on a host, which then gets its commits from the home. No file is touched",
  route: "DELETE /repos/{name}/places/{host}",
  access: ["install"],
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
  input: z.strictObject({ name: field.boardSlug }),
  output: repositoryView,
  async run(ctx, { name }) {
    const view = await toRepositoryView(ctx, await loadRepository(ctx, name));
    const users = [...(await cardsUsing(ctx, name)), ...(await settingsUsing(ctx, name))];
    if (users.length > 0) throw new Refusal("conflict", `${name} is still used by ${users.join(", ")}.`);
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
  const [waiting] = await landingCards(ctx, name);
  if (waiting) throw stillHome(from, name, `, or archive ${waiting}, which waits to land there`);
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

/** Approved work that has not landed would lose the repository's gates and its way to land. */
async function cardsUsing(ctx: Context, repoName: string): Promise<string[]> {
  const cards = await ctx.db.card.findMany({
    where: {
      ...{ repoName, board: { archivedAt: null } },
      OR: [{ status: { notIn: ["done", "archived"] } }, { status: "done", landing: { in: ["unlanded", "failed"] } }],
    },
    select: { id: true, status: true },
    take: LISTED_CARDS,
  });
  const others = (await landingCards(ctx, repoName)).filter((id) => !cards.some((card) => card.id === id));
  return [...cards.map(({ id, status }) => (status === "done" ? `${id} (not landed)` : id)), ...others];
}

async function landingCards(ctx: Context, repoName: string): Promise<string[]> {
  const landings = await ctx.db.direct.all("Landing", { repoName, status: [...UNDER_WAY, "open"] }, ["cardId"]);
  return landings.slice(0, LISTED_CARDS).map(({ cardId }) => cardId);
}

async function settingsUsing(ctx: Context, name: string): Promise<string[]> {
  const boards = await ctx.db.direct.all("Board", { archivedAt: null }, ["slug", "defaultRepo"]);
  const boardSlug = { in: boards.map(({ slug }) => slug) };
  const forms = await ctx.db.form.findMany({ where: { boardSlug, repo: name } });
  const jobs = await ctx.db.job.findMany({ where: { boardSlug, state: { notIn: ["completed", "removed"] } } });
  return [
    ...boards.filter(({ defaultRepo }) => defaultRepo === name).map(({ slug }) => `the board ${slug}`),
    ...forms.map((form) => `the form ${form.name}`),
    ...jobs.filter((job) => jobJson.spec.read(job).card?.repo === name).map(({ id }) => `the job ${id}`),
  ];
}
