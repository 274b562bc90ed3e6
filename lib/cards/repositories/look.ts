import { LOCAL_HOST } from "@/lib/model/access";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { isSameProject, isUrl } from "@/lib/model/repositories";
import type { ChoreRequest, PlaceFacts } from "@/lib/model/views/git-work";
import {
  type Context,
  inReadTransaction,
  inWriteTransaction,
  type TaskContext,
  type WriteContext,
} from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";
import { askChore, awaitChore, dropChores, standInIfAlone } from "./chores";
import { identityIn, noteFacts } from "./identify";
import { briefAt, loadRepository } from "./store";

/** A first clone of a large repository takes longer, and is then left to go on. */
const LOOK_MS = 60_000;

/** A repository as it would be, with the place that is about to be looked at. */
export interface Draft {
  repository: Repository;
  host: string;
  location: string;
}

/** What a host finds at a place. Null if it does not answer in time, and the refusal if the place is unfit. */
type Finding = PlaceFacts | Refusal | null;

/** A refusal is left for the write to find again, so that a repeated request still reaches its stored answer. */
export async function lookAt(outer: TaskContext, draftIn: (ctx: Context) => Promise<Draft | null>): Promise<Finding> {
  const draft = await inReadTransaction(outer, draftIn).catch((error: unknown) =>
    isRefusal(error) ? null : Promise.reject(error),
  );
  if (!draft) return null;
  const id = await inWriteTransaction(outer, async (ctx) =>
    askChore(ctx, draft.host, await lookRequest(ctx, draft, await isTrial(ctx, draft))),
  );
  if (draft.host === LOCAL_HOST) await standInIfAlone(outer);
  const answer = await awaitChore(outer, id, LOOK_MS);
  await inWriteTransaction(outer, (ctx) => dropChores(ctx, { id }));
  if (answer === null || answer === "absent") return null;
  return (
    answer.facts ?? new Refusal("invalid", answer.problem ?? "The host found nothing there.", { field: "location" })
  );
}

/** Writes the repository and its place. A host that has not looked yet is asked to, for when it is back. */
export async function savePlace(ctx: WriteContext, draft: Draft, facts: PlaceFacts | null): Promise<Repository> {
  const { repository, host } = draft;
  const { name, homeHost } = repository;
  // A folder inside the repository, or a link to it, may be gone tomorrow.
  const location = facts && !isUrl(draft.location) ? facts.location : draft.location;
  const before = await loadRepository(ctx, name);
  const oldHome = await ctx.db.direct.one("Place", { repoName: name, host: before.homeHost });
  // The home says what the repository is, so one that was made anew in the same place is followed.
  const isOldHome = oldHome?.host === host && oldHome.location === location;
  if (facts && !isOldHome && repository.rootCommit !== null && !isSameProject(repository, identityIn(facts))) {
    const message = `${location} is another project than ${name}: the two share no history or remote. Add it under a name of its own.`;
    throw new Refusal("invalid", message, { field: "location" });
  }
  if (oldHome && host === homeHost && !isOldHome) await leaveHome(ctx, name, location);
  await ctx.db.direct.update("Repository", { name }, repository);
  const place = { repoName: name, host };
  if (!(await ctx.db.direct.has("Place", { ...place, location }))) {
    await ctx.db.place.deleteMany({ where: place });
    await ctx.db.direct.insert("Place", { ...place, location });
  }
  if (facts) await noteFacts(ctx, repository, host, facts);
  else await askChore(ctx, host, await lookRequest(ctx, draft, false));
  return loadRepository(ctx, name);
}

export async function requireHost(ctx: Context, host: string, field = "host"): Promise<void> {
  if (host === LOCAL_HOST) return;
  const known = await ctx.db.direct.one("Host", { name: host });
  if (known?.revokedAt) throw new Refusal("conflict", `The host "${host}" has been revoked.`, { field });
  if (!known)
    throw new Refusal("not_found", `There is no host named "${host}". \`muster hosts\` lists them.`, { field });
}

async function leaveHome(ctx: WriteContext, repoName: string, repoPath: string): Promise<void> {
  if (await ctx.db.direct.has("Landing", { repoName, status: ["checking", "moving"] }))
    throw new Refusal("conflict", `Work is landing in ${repoName} at this moment. Move its home when that has ended.`);
  await ctx.db.card.updateMany({ where: { repoName, status: { not: "archived" } }, data: { repoPath } });
}

/**
 * A place that may yet be refused stays out of the store that cards and landings are using. A new repository's store has
 * no other user, and keeping it saves cloning its URL twice.
 */
async function isTrial(ctx: Context, { repository: { name, key }, host, location }: Draft): Promise<boolean> {
  if (!(await ctx.db.direct.has("Repository", { key }))) return !isUrl(location);
  return !(await ctx.db.direct.has("Place", { repoName: name, host, location }));
}

async function lookRequest(ctx: Context, { repository, host, location }: Draft, trial: boolean): Promise<ChoreRequest> {
  const key = trial ? randomHex(8) : repository.key;
  const brief = await briefAt(ctx, { ...repository, key }, { host, location, remote: null });
  return { kind: "look", repository: brief, branch: repository.branch, trial };
}
