import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { repositoryJson } from "@/lib/model/json-columns";
import { isSameRemote, isUrl, type LandMethod, nameIn } from "@/lib/model/repositories";
import { addSeconds, RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import type { RepositoryBrief } from "@/lib/model/views/git-work";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { randomHex } from "@/lib/platform/system/random";

const NAME_CHARACTERS = 50;

export async function loadRepository(ctx: Context, name: string): Promise<Repository> {
  const repository = await ctx.db.direct.one("Repository", { name });
  if (repository) return repository;
  throw noSuchRepository(name);
}

/** One that Muster only met would tell of its cards, so a bound credential can name it only if it sees one of those. */
export async function requireKnownToActor({ actor, db }: Context, name: string): Promise<void> {
  const { boards, tenant } = actor;
  if (boards === null && tenant === undefined) return;
  const where = { repoName: name, tenant, ...(boards && { boardSlug: { in: [...boards] } }) };
  if (!(await db.card.findFirst({ where, select: { id: true } }))) throw noSuchRepository(name);
}

function noSuchRepository(name: string): Refusal {
  return new Refusal("not_found", `There is no repository named "${name}". \`muster repos\` lists them.`, {
    field: "repo",
  });
}

/** For a setting that outlasts a card. A repository that Muster only met can lose its name to one that an admin adds. */
export async function loadNamedRepository(ctx: Context, name: string, field = "repo"): Promise<Repository> {
  const repository = await ctx.db.direct.one("Repository", { name, named: true });
  if (repository) return repository;
  throw new Refusal("not_found", `No admin has added a repository named "${name}". \`muster repos\` lists them.`, {
    field,
  });
}

export async function noteUpdate(ctx: WriteContext, name: string, fields: string[]): Promise<void> {
  await appendEvent(ctx, { kind: "repo_updated", payload: { name, fields } });
}

/** Null until a host has looked at the card's path, and once the repository has been removed. */
export async function repositoryOf(ctx: Context, card: { repoName: string | null }): Promise<Repository | null> {
  return card.repoName === null ? null : ctx.db.direct.one("Repository", { name: card.repoName });
}

/** How work lands. A clone that Muster keeps of a URL is nobody's checkout, so a merge there would reach no one. */
export async function methodOf(ctx: Context, repository: Repository, homeLocation?: string): Promise<LandMethod> {
  const { name, land, homeHost } = repository;
  if (land !== null) return land as LandMethod;
  const location = homeLocation ?? (await ctx.db.direct.one("Place", { repoName: name, host: homeHost }))?.location;
  return location && isUrl(location) ? "push" : "merge";
}

export async function briefFor(ctx: Context, repository: Repository, host: string): Promise<RepositoryBrief> {
  const place = await ctx.db.direct.one("Place", { repoName: repository.name, host });
  const brief = await briefAt(ctx, repository, place ?? { host, location: null, remote: null });
  if (!place || repository.rootCommit === null) return brief;
  const confirmed = place.gitDir !== null && (host === repository.homeHost || place.problem === null);
  return { ...brief, identity: { root_commit: repository.rootCommit, confirmed } };
}

export async function briefAt(
  ctx: Context,
  repository: Repository,
  { host, location, remote: theirs }: { host: string; location: string | null; remote: string | null },
): Promise<RepositoryBrief> {
  const { name, key, homeHost: home, remote, setup } = repository;
  const method = await methodOf(ctx, repository, (host === home && location) || undefined);
  // Work that is merged locally exists only at the home. Work that is pushed can be read from the remote by anyone.
  const sharesRemote = method !== "merge" && isSameRemote(theirs, remote);
  return {
    ...{ name, key, host, home, remote, method, setup, location },
    knows_target: host === home || sharesRemote,
    copy: repositoryJson.copy.read(repository),
  };
}

/** Whether a runner on that host is there to take up work. */
export async function hostAnswers(ctx: Context, host: string): Promise<boolean> {
  if (host !== LOCAL_HOST) return ctx.db.direct.has("Host", { name: host, lostAt: null, revokedAt: null });
  const lastSeenAt = { gte: addSeconds(ctx.now, -RUNNER_LEASE_SECONDS) };
  return ctx.db.direct.has("Runner", { host, standing: true, stoppedAt: null, lastSeenAt });
}

/** The repositories whose cards cannot start on this host for now, because their home does not answer. */
export async function outOfReach(ctx: Context, host: string): Promise<Repository[]> {
  const away: Repository[] = [];
  for (const repository of await ctx.db.direct.all("Repository")) {
    if (repository.homeHost === host || (await hostAnswers(ctx, repository.homeHost))) continue;
    if (!(await briefFor(ctx, repository, host)).knows_target) away.push(repository);
  }
  return away;
}

/** Records a repository that Muster has met through a card's path, under the name of its folder. */
export async function meetRepository(ctx: WriteContext, host: string, location: string): Promise<Repository> {
  const words = nameIn(location).replace(/[^a-z0-9_-]+/g, "-");
  const stem = words.replace(/^[_-]+/, "") || "repo";
  const columns = { name: await freeName(ctx, stem), key: randomHex(8), named: false, homeHost: host };
  const repository = await ctx.db.direct.insert("Repository", { ...columns, createdAt: ctx.now });
  await ctx.db.direct.insert("Place", { repoName: repository.name, host, location });
  await appendEvent(ctx, { kind: "repo_added", payload: { name: repository.name } });
  return repository;
}

export async function freeName(ctx: Context, wanted: string): Promise<string> {
  const stem = wanted.slice(0, NAME_CHARACTERS);
  let name = stem;
  for (let number = 2; await ctx.db.direct.has("Repository", { name }); number++) name = `${stem}-${number}`;
  return name;
}
