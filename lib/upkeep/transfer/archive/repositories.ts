// Repositories belong to the install, so an archive says what each name stood for, and an import looks that up.
import { askToLook, freeName } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import { isSameProject, withoutCredentials } from "@/lib/model/repositories";
import type { WriteContext } from "@/lib/platform/context";
import type { Repository, Snapshot } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { randomHex } from "@/lib/platform/system/random";
import type { ArchivedRepository } from "./format";

const NAMED_BY_BOARD = `name IN (SELECT repoName FROM Card WHERE boardSlug = @board
  UNION SELECT defaultRepo FROM Board WHERE slug = @board UNION SELECT repo FROM Form WHERE boardSlug = @board
  UNION SELECT spec ->> '$.card.repo' FROM Job WHERE boardSlug = @board)`;

/** What one of an archive's repositories is on this server. */
export interface Counterpart {
  name: string;
  location: string;
  isNew: boolean;
}

export function repositoriesOf(snapshot: Snapshot, board: string): ArchivedRepository[] {
  const places = snapshot.all("Place");
  const text = (value: unknown): string | null => (value === null ? null : String(value));
  return [...snapshot.select("Repository", NAMED_BY_BOARD, board).rows].map((row) => {
    const home = places.find(({ repoName, host }) => repoName === row.name && host === row.homeHost);
    return {
      name: String(row.name),
      named: Boolean(row.named),
      branch: text(row.branch),
      root_commit: text(row.rootCommit),
      remote: text(row.remote),
      location: withoutCredentials(String(home?.location)),
    };
  });
}

/** By the archive's names. A name alone proves nothing, so a project that this server lacks gets a new repository. */
export async function findCounterparts(
  ctx: WriteContext,
  archived: ArchivedRepository[],
): Promise<Map<unknown, Counterpart>> {
  const all = await ctx.db.repository.findMany({ orderBy: [{ named: "desc" }, { createdAt: "asc" }] });
  const places = await ctx.db.direct.all("Place");
  const homeOf = ({ name, homeHost }: Repository): string =>
    places.find(({ repoName, host }) => repoName === name && host === homeHost)?.location ?? "";
  const found = new Map<unknown, Counterpart>();
  for (const wanted of archived) {
    const { root_commit: rootCommit, remote, location } = wanted;
    const isAtPath = (one: Repository): boolean => withoutCredentials(homeOf(one)) === location;
    // One that no host had looked at is known only by where it was.
    const same = all.filter(rootCommit === null ? isAtPath : (one) => isSameProject(one, { rootCommit, remote }));
    const known = same.find(({ name }) => name === wanted.name) ?? same.find(isAtPath) ?? same[0];
    // A board's default, a form or a job needs a name that no other repository can take.
    if (known && wanted.named) await ctx.db.direct.update("Repository", { name: known.name }, { named: true });
    const here = known ? { name: known.name, location: homeOf(known) } : { name: await add(ctx, wanted), location };
    found.set(wanted.name, { ...here, isNew: !known });
  }
  return found;
}

/** A runner works at the old path only if it finds the same project there. */
async function add(ctx: WriteContext, archived: ArchivedRepository): Promise<string> {
  const { named, branch, root_commit: rootCommit, remote, location } = archived;
  const name = await freeName(ctx, archived.name);
  const columns = { name, key: randomHex(8), named, branch, rootCommit, remote, homeHost: LOCAL_HOST };
  const repository = await ctx.db.direct.insert("Repository", { ...columns, createdAt: ctx.now });
  await ctx.db.direct.insert("Place", { repoName: name, host: LOCAL_HOST, location });
  await appendEvent(ctx, { kind: "repo_added", payload: { name } });
  await askToLook(ctx, repository, LOCAL_HOST);
  return name;
}
