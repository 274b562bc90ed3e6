import { z } from "zod";
import { LOCAL_HOST } from "@/lib/model/access";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { isSameProject } from "@/lib/model/repositories";
import type { PlaceFacts } from "@/lib/model/views/git-work";
import { repositoryView } from "@/lib/model/views/repositories";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { randomHex } from "@/lib/platform/system/random";
import { identityIn } from "./identify";
import { toRepositoryView } from "./list";
import { type Draft, lookAt, requireHost, savePlace } from "./look";
import { locationField, repositorySettings, requireWayToLand, settingColumns } from "./settings";
import { freeName, noteUpdate } from "./store";

const addedInput = z.strictObject({
  name: field.boardSlug.refine((name) => name !== "none", 'must not be "none", which stands for no repository'),
  location: locationField,
  host: field.name.optional().describe("The host of that place; the server, `local`, if omitted"),
  ...repositorySettings.shape,
});

const BLANK = {
  ...{ named: true, branch: null, rootCommit: null, remote: null, setup: null, copy: null, gates: null },
  ...{ land: null, forge: null, forgeUrl: null, tokenVariable: null },
};

export const addRepository = write({
  summary: "Add a repository, or give one a place on another host. Its first place is its home",
  route: "POST /repos",
  access: ["install"],
  input: addedInput,
  output: repositoryView,
  async prepare(outer, input) {
    const key = randomHex(8);
    return { key, finding: await lookAt(outer, (ctx) => draftOf(ctx, input, key)) };
  },
  async run(ctx, input, { key, finding }) {
    const draft = await draftOf(ctx, input, key);
    if (isRefusal(finding)) throw finding;
    const { name } = input;
    const isNew = draft.repository.key === key;
    const repository = isNew ? await makeRoom(ctx, draft, finding) : draft.repository;
    if (isNew) await appendEvent(ctx, { kind: "repo_added", payload: { name } });
    else await noteUpdate(ctx, name, ["places"]);
    return toRepositoryView(ctx, await savePlace(ctx, { ...draft, repository }, finding));
  },
});

async function draftOf(
  ctx: Context,
  { name, location, host = LOCAL_HOST, ...settings }: z.output<typeof addedInput>,
  key: string,
): Promise<Draft> {
  await requireHost(ctx, host);
  const columns = await settingColumns(ctx, settings);
  const known = await ctx.db.direct.one("Repository", { name, named: true });
  if (!known) {
    requireWayToLand(settings.land ?? null, location);
    return { repository: { ...BLANK, name, key, homeHost: host, createdAt: ctx.now, ...columns }, host, location };
  }
  const place = await ctx.db.direct.one("Place", { repoName: name, host });
  if (place) {
    const message = `${name} is at ${place.location} on ${host} already. \`muster repos set ${name}\` changes it.`;
    throw new Refusal("conflict", message, { field: "name" });
  }
  // One line may set up every host, so settings that change nothing are no fault.
  if (Object.entries(given(columns)).some(([column, value]) => known[column as keyof Repository] !== value)) {
    const message = `${name} exists, with other settings. Add its place without them, and change them with \`muster repos set ${name}\`.`;
    throw new Refusal("conflict", message, { field: "name" });
  }
  return { repository: known, host, location };
}

/** Stores a new repository. One that Muster had met at that place becomes it, and one that had its name gets another. */
async function makeRoom(ctx: WriteContext, draft: Draft, facts: PlaceFacts | null): Promise<Repository> {
  const { repository } = draft;
  const { name } = repository;
  const met = await metAt(ctx, draft, facts);
  if (met?.name !== name && (await ctx.db.direct.has("Repository", { name })))
    await rename(ctx, name, await freeName(ctx, name));
  if (!met) return ctx.db.direct.insert("Repository", repository);
  await rename(ctx, met.name, name);
  // Its checkouts borrow from the stores that its key names.
  const { key, createdAt, rootCommit, remote } = met;
  return { ...repository, key, createdAt, rootCommit, remote };
}

/** Another project may have had the same path before. */
async function metAt(
  ctx: Context,
  { host, location }: Draft,
  facts: PlaceFacts | null,
): Promise<Repository | undefined> {
  const places = await ctx.db.direct.all("Place", { host });
  const here = places.filter(
    (place) => place.location === location || (facts?.git_dir && place.gitDir === facts.git_dir),
  );
  const met = await ctx.db.direct.all("Repository", { name: here.map(({ repoName }) => repoName), named: false });
  return met.find((one) => !facts || one.rootCommit === null || isSameProject(one, identityIn(facts)));
}

async function rename(ctx: WriteContext, from: string, to: string): Promise<void> {
  const change = { where: { repoName: from }, data: { repoName: to } };
  await ctx.db.repository.update({ where: { name: from }, data: { name: to } });
  await ctx.db.place.updateMany(change);
  await ctx.db.card.updateMany(change);
  await ctx.db.landing.updateMany(change);
  await ctx.db.pullRequest.updateMany(change);
}
