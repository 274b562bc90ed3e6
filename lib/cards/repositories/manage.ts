import { z } from "zod";
import { LOCAL_HOST } from "@/lib/model/access";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { isSameProject, UNDER_WAY } from "@/lib/model/repositories";
import { repositoryView } from "@/lib/model/views/repositories";
import { type Context, inReadTransaction, type TaskContext, type WriteContext, write } from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { randomHex } from "@/lib/platform/system/random";
import { askChore } from "./chores";
import { identityIn, noteFacts } from "./identify";
import { toRepositoryView } from "./list";
import { type Finding, lookAt, requireHost } from "./look";
import { locationField, repositorySettings, requireWayToLand, settingColumns } from "./settings";
import { briefAt, freeName, loadRepository } from "./store";

const LISTED_CARDS = 5;

const repositoryName = z.strictObject({ name: field.boardSlug });
const hostField = field.name.optional().describe("The host of that place. The server is `local`");
const addedInput = repositoryName.extend({ location: locationField, host: hostField, ...repositorySettings.shape });
const updatedInput = repositoryName.extend({
  ...repositorySettings.shape,
  home: field.name.optional().describe("The host where work lands. It must have a place"),
  location: locationField.optional(),
  host: hostField.describe("The host of `location`. The home if omitted"),
});

/** A repository as it would be, with the place that is about to be looked at. */
interface Draft {
  repository: Repository;
  host: string;
  location: string;
}

export const addRepository = write({
  summary: "Add a repository, or give one a place on another host. Its first place is its home",
  route: "POST /repos",
  access: ["install"],
  input: addedInput,
  output: repositoryView,
  async prepare(outer, input) {
    const key = randomHex(8);
    return { key, finding: await look(outer, (ctx) => draftAdded(ctx, input, key)) };
  },
  async run(ctx, input, { key, finding }) {
    const draft = await draftAdded(ctx, input, key);
    if (isRefusal(finding)) throw finding;
    const isNew = draft.repository.key === key;
    const repository = isNew ? await makeRoom(ctx, draft, finding) : draft.repository;
    const { name } = repository;
    await appendEvent(ctx, isNew ? { kind: "repo_added", payload: { name } } : updated(name, ["places"]));
    return toRepositoryView(ctx, await save(ctx, { ...draft, repository }, finding));
  },
});

export const updateRepository = write({
  summary:
    "Change a repository's settings, its home, or its place on a host. Cards that have started keep their target",
  route: "PATCH /repos/{name}",
  access: ["install"],
  input: updatedInput,
  output: repositoryView,
  prepare: (outer, input) =>
    needsLook(input) ? look(outer, (ctx) => draftUpdated(ctx, input)) : Promise.resolve(null),
  async run(ctx, input, finding) {
    const draft = await draftUpdated(ctx, input);
    if (isRefusal(finding)) throw finding;
    const { name, ...changes } = input;
    await appendEvent(ctx, updated(name, Object.keys(given(changes))));
    if (needsLook(input)) return toRepositoryView(ctx, await save(ctx, draft, finding));
    await ctx.db.direct.update("Repository", { name }, draft.repository);
    return toRepositoryView(ctx, draft.repository);
  },
});

export const removePlace = write({
  summary: "Remove a repository's place on a host, which then gets its commits from the home. No file is touched",
  route: "DELETE /repos/{name}/places/{host}",
  access: ["install"],
  input: repositoryName.extend({ host: field.name }),
  output: repositoryView,
  async run(ctx, { name, host }) {
    const repository = await loadRepository(ctx, name);
    if (host === repository.homeHost)
      throw new Refusal("conflict", `${host} is the home of ${name}. Give it another home first.`, { field: "host" });
    const { count } = await ctx.db.place.deleteMany({ where: { repoName: name, host } });
    if (count === 0) throw new Refusal("not_found", `${name} has no place on ${host}.`, { field: "host" });
    await appendEvent(ctx, updated(name, ["places"]));
    return toRepositoryView(ctx, repository);
  },
});

export const removeRepository = write({
  summary: "Forget a repository that nothing uses any more. No file is touched",
  route: "DELETE /repos/{name}",
  access: ["install"],
  input: repositoryName,
  output: repositoryView,
  async run(ctx, { name }) {
    const repository = await loadRepository(ctx, name);
    await requireUnused(ctx, name);
    const view = await toRepositoryView(ctx, repository);
    // A later repository may take the name and be another project, so finished cards go by their path again.
    await ctx.db.card.updateMany({ where: { repoName: name }, data: { repoName: null } });
    await ctx.db.place.deleteMany({ where: { repoName: name } });
    await ctx.db.repository.delete({ where: { name } });
    await appendEvent(ctx, { kind: "repo_removed", payload: { name } });
    return view;
  },
});

function needsLook({ location, home, branch, land }: z.output<typeof updatedInput>): boolean {
  return [location, home, branch, land].some(Boolean);
}

function updated(
  name: string,
  fields: string[],
): { kind: "repo_updated"; payload: { name: string; fields: string[] } } {
  return { kind: "repo_updated", payload: { name, fields } };
}

/** A refusal is left for the write to find again, so that a repeated request still reaches its stored answer. */
async function look(outer: TaskContext, draftIn: (ctx: Context) => Promise<Draft>): Promise<Finding> {
  const draft = await inReadTransaction(outer, async (ctx) => {
    const { repository, host, location } = await draftIn(ctx);
    return { brief: await briefAt(ctx, repository, { host, location, remote: null }), branch: repository.branch };
  }).catch((error: unknown) => (isRefusal(error) ? null : Promise.reject(error)));
  return draft && lookAt(outer, draft.brief, draft.branch);
}

async function draftAdded(
  ctx: Context,
  { name, location, host = LOCAL_HOST, ...settings }: z.output<typeof addedInput>,
  key: string,
): Promise<Draft> {
  await requireHost(ctx, host);
  const columns = await settingColumns(ctx, settings);
  const known = await ctx.db.direct.one("Repository", { name, named: true });
  const place = known && (await ctx.db.direct.one("Place", { repoName: name, host }));
  if (place) {
    const message = `${name} is at ${place.location} on ${host} already. \`muster repos set ${name}\` changes it.`;
    throw new Refusal("conflict", message, { field: "name" });
  }
  const repository = { ...(known ?? { ...BLANK, name, key, homeHost: host, createdAt: ctx.now }), ...columns };
  requireWayToLand(repository.land, known ? await locationOn(ctx, name, known.homeHost) : location);
  return { repository, host, location };
}

const BLANK = {
  ...{ named: true, branch: null, rootCommit: null, remote: null, setup: null, copy: null, gates: null },
  ...{ land: null, forge: null, forgeUrl: null, tokenVariable: null },
};

async function draftUpdated(
  ctx: Context,
  { name, home, location, host: named, ...settings }: z.output<typeof updatedInput>,
): Promise<Draft> {
  const known = await loadRepository(ctx, name);
  if (named !== undefined && location === undefined)
    throw new Refusal("invalid", "A host goes with the location of its place.", { field: "location" });
  const repository = {
    ...known,
    ...(await settingColumns(ctx, settings)),
    named: true,
    homeHost: home ?? known.homeHost,
  };
  const host = named ?? repository.homeHost;
  if (host !== repository.homeHost && (home ?? settings.branch ?? settings.land))
    throw new Refusal("invalid", "Change a place that is not the home by itself, since the home must check the rest.");
  await requireHost(ctx, host, named ? "host" : "home");
  const atHome = (host === repository.homeHost && location) || (await locationOn(ctx, name, repository.homeHost));
  requireWayToLand(repository.land, atHome);
  const isMoved = repository.homeHost !== known.homeHost || atHome !== (await locationOn(ctx, name, known.homeHost));
  if (isMoved && (await ctx.db.direct.has("Landing", { repoName: name, status: ["checking", "moving"] })))
    throw new Refusal("conflict", `Work is landing in ${name} at this moment. Move its home when that has ended.`);
  return { repository, host, location: location ?? atHome };
}

async function locationOn(ctx: Context, repoName: string, host: string): Promise<string> {
  const place = await ctx.db.direct.one("Place", { repoName, host });
  if (place) return place.location;
  const message = `${repoName} has no place on ${host}. Add one with \`muster repos add ${repoName} PATH --host ${host}\`.`;
  throw new Refusal("conflict", message, { field: "home" });
}

/** Stores a new repository. One that Muster had met at that place becomes it, and one that had its name gets another. */
async function makeRoom(
  ctx: WriteContext,
  { repository, host, location }: Draft,
  finding: Finding,
): Promise<Repository> {
  const gitDir = isRefusal(finding) ? null : finding?.git_dir;
  const places = await ctx.db.direct.all("Place", { host });
  const here = places.filter((place) => place.location === location || (gitDir && place.gitDir === gitDir));
  const [met] = await ctx.db.direct.all("Repository", { name: here.map(({ repoName }) => repoName), named: false });
  const { name } = repository;
  if (met?.name !== name && (await ctx.db.direct.has("Repository", { name })))
    await rename(ctx, name, await freeName(ctx, name));
  if (!met) return ctx.db.direct.insert("Repository", repository);
  await rename(ctx, met.name, name);
  // Its checkouts borrow from the stores that its key names.
  return { ...repository, key: met.key, createdAt: met.createdAt };
}

async function rename(ctx: WriteContext, from: string, to: string): Promise<void> {
  const change = { where: { repoName: from }, data: { repoName: to } };
  await ctx.db.repository.update({ where: { name: from }, data: { name: to } });
  await ctx.db.place.updateMany(change);
  await ctx.db.card.updateMany(change);
  await ctx.db.landing.updateMany(change);
  await ctx.db.pullRequest.updateMany(change);
}

/** Writes the repository and its place. A host that has not looked yet is asked to, for when it is back. */
async function save(ctx: WriteContext, { repository, host, location }: Draft, finding: Finding): Promise<Repository> {
  const { name } = repository;
  const facts = isRefusal(finding) ? null : finding;
  if (facts && repository.rootCommit !== null && !isSameProject(repository, identityIn(facts))) {
    const message = `${location} is another project than ${name}: the two share no first commit and no remote.`;
    throw new Refusal("invalid", message, { field: "location" });
  }
  await ctx.db.direct.update("Repository", { name }, repository);
  const place = { repoName: name, host };
  if (!(await ctx.db.direct.has("Place", { ...place, location }))) {
    await ctx.db.place.deleteMany({ where: place });
    await ctx.db.direct.insert("Place", { ...place, location });
  }
  if (facts) await noteFacts(ctx, repository, host, facts);
  else {
    const brief = await briefAt(ctx, repository, { host, location, remote: null });
    await askChore(ctx, host, { kind: "look", repository: brief, branch: repository.branch });
  }
  return loadRepository(ctx, name);
}

async function requireUnused(ctx: Context, name: string): Promise<void> {
  const cards = await ctx.db.card.findMany({
    where: { repoName: name, status: { notIn: ["done", "archived"] } },
    select: { id: true },
    take: LISTED_CARDS,
  });
  const landings = await ctx.db.direct.all("Landing", { repoName: name, status: [...UNDER_WAY, "open"] }, ["cardId"]);
  const users = [
    ...new Set([...cards.map(({ id }) => id), ...landings.slice(0, LISTED_CARDS).map(({ cardId }) => cardId)]),
    ...(await ctx.db.direct.all("Board", { defaultRepo: name }, ["slug"])).map(({ slug }) => `the board ${slug}`),
    ...(await ctx.db.form.findMany({ where: { repo: name } })).map((form) => `the form ${form.name}`),
  ];
  if (users.length > 0) throw new Refusal("conflict", `${name} is still used by ${users.join(", ")}.`);
}
