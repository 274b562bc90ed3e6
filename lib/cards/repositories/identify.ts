import { existsSync } from "node:fs";
import { join } from "node:path";
import { LOCAL_HOST } from "@/lib/model/access";
import type { GateSpec } from "@/lib/model/checks";
import { cardJson, repositoryJson } from "@/lib/model/json-columns";
import { type Identity, isSameProject } from "@/lib/model/repositories";
import type { PlaceFacts } from "@/lib/model/views/git-work";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Card, Place, Repository } from "@/lib/platform/db";
import { annotateCard } from "../move";
import type { CardRow } from "../store";
import { meetRepository, repositoryOf } from "./store";

/** The repository that a card's path leads to on this host, going by what the host found there. */
export async function identifyRepository(
  ctx: WriteContext,
  card: Card,
  host: string,
  facts: PlaceFacts,
): Promise<Repository> {
  const all = await byPreference(ctx, card);
  const places = await ctx.db.direct.all("Place", { host });
  const placeOf = ({ name }: Repository): Place | undefined => places.find(({ repoName }) => repoName === name);
  const fits = (repository: Repository): boolean => isSameProject(repository, identityIn(facts));
  const isHere = (repository: Repository): boolean => {
    const { gitDir, location } = placeOf(repository) ?? {};
    const isAtPath = gitDir ? gitDir === facts.git_dir : location === facts.location || location === card.repoPath;
    // A named repository is whatever its home holds, so it keeps its gates when its first commit is rewritten.
    const isHome = repository.named && repository.homeHost === host;
    return isAtPath && (isHome || repository.rootCommit === null || fits(repository));
  };
  // A second clone on one host is a repository of its own, so that work lands in the clone that its card named.
  const known = all.find(isHere) ?? all.find((repository) => !placeOf(repository) && fits(repository));
  const repository = known ?? (await meetRepository(ctx, host, facts.location));
  const place = known && placeOf(known);
  if (known && !place) await ctx.db.direct.insert("Place", { repoName: known.name, host, location: facts.location });
  // Linked worktrees come and go, so one serves as the place only until a card names another folder.
  if (
    place &&
    !repository.named &&
    place.gitDir &&
    ![place.location, join(place.location, ".git")].includes(place.gitDir)
  )
    await ctx.db.direct.update("Place", { repoName: repository.name, host }, { location: facts.location });
  await noteFacts(ctx, repository, host, facts);
  return ctx.db.direct.get("Repository", { name: repository.name });
}

/** The repository for a path that leads nowhere on the card's host, but does on another. */
export async function repositoryElsewhere(ctx: WriteContext, card: Card, host: string): Promise<Repository | null> {
  const location = card.repoPath ?? "";
  const places = (await ctx.db.direct.all("Place", { location })).filter((place) => place.host !== host);
  const known = (await byPreference(ctx, card)).find(({ name }) => places.some(({ repoName }) => repoName === name));
  if (known) return known;
  const isOnServer = host !== LOCAL_HOST && [".git", "HEAD"].some((name) => existsSync(join(location, name)));
  return isOnServer ? meetRepository(ctx, LOCAL_HOST, location) : null;
}

/** The repository of a card that is about to land. One that no host has looked at lands where it was made. */
export async function ensureRepository(ctx: WriteContext, card: CardRow): Promise<[CardRow, Repository]> {
  const own = await repositoryOf(ctx, card);
  if (own) return [card, own];
  const [host, location] = [card.workspaceHost ?? LOCAL_HOST, card.repoPath ?? ""];
  const place = await ctx.db.direct.one("Place", { host, location });
  const repository = (place && (await repositoryOf(ctx, place))) ?? (await meetRepository(ctx, host, location));
  return [await giveRepository(ctx, card, repository), repository];
}

export function giveRepository(ctx: WriteContext, card: CardRow, repository: Repository): Promise<CardRow> {
  const gates = cardJson.gates.write(withRepositoryGates(cardJson.gates.read(card), repository));
  const set = { repoName: repository.name, gates };
  return annotateCard(ctx, card, { event: "repository_found", payload: { repo: repository.name }, set });
}

export function withRepositoryGates(gates: GateSpec[], repository: Repository): GateSpec[] {
  return distinctGates([...gates, ...repositoryJson.gates.read(repository)]);
}

/** A probe gives way to a gate with the same command, which it would otherwise keep from running at the landing. */
export function distinctGates(gates: GateSpec[]): GateSpec[] {
  const keyOf = ({ name, command }: GateSpec): string => (name === null ? `$ ${command}` : name);
  return gates.filter((gate, at) => {
    const isAlike = (other: GateSpec): boolean => keyOf(other) === keyOf(gate);
    const strict = gates.findIndex((other) => isAlike(other) && !other.probe);
    return at === (strict < 0 ? gates.findIndex(isAlike) : strict);
  });
}

/** Records what a host found at its place. The home says what the repository is, and other places must agree. */
export async function noteFacts(
  ctx: WriteContext,
  repository: Repository,
  host: string,
  facts: PlaceFacts,
): Promise<void> {
  const { name } = repository;
  const isHome = host === repository.homeHost;
  const isOther = !isHome && repository.rootCommit !== null && !isSameProject(repository, identityIn(facts));
  const problem = isOther
    ? `${facts.location} is another project: it shares no history or remote with the home.`
    : null;
  const found = { gitDir: facts.git_dir, remote: facts.remote, problem, checkedAt: ctx.now };
  await ctx.db.direct.update("Place", { repoName: name, host }, found);
  if (!isHome) return;
  // A named repository keeps one target, whatever is checked out later.
  const branch = repository.branch ?? (repository.named ? facts.branch : null);
  await ctx.db.direct.update("Repository", { name }, { ...identityIn(facts), branch });
}

export function identityIn(facts: PlaceFacts): Identity {
  return { rootCommit: facts.root_commit, remote: facts.remote };
}

/** Those of the card's parents come first, then those that an admin named, then the oldest. */
async function byPreference(ctx: Context, card: Card): Promise<Repository[]> {
  const links = await ctx.db.link.findMany({
    where: { childId: card.id, kind: "gates" },
    select: { parent: { select: { repoName: true } } },
  });
  const ofParent = ({ name }: Repository): number => Number(links.some(({ parent }) => parent.repoName === name));
  const all = await ctx.db.repository.findMany({ orderBy: [{ named: "desc" }, { createdAt: "asc" }] });
  return all.sort((a, b) => ofParent(b) - ofParent(a));
}
