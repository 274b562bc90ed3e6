import { messageOf } from "@/lib/model/errors";
import { type LandMethod, withoutCredentials } from "@/lib/model/repositories";
import type { PlaceFacts } from "@/lib/model/views/git-work";
import { type Git, GitKilled, RepositoryProblem } from "./git";
import { usesLfs } from "./lfs";
import type { Place } from "./place";
import type { Store } from "./store";

const ANSWER_SECONDS = 60;

export interface BranchState {
  branch: string;
  /** Its newest state, which the store has. */
  commit: string;
  /** Its tip in the person's repository, and on the remote. */
  local: string | null;
  upstream: string | null;
  /** Why the remote was not heard. */
  note?: string;
}

/** The remote that git itself would use for a branch. */
export async function remoteOf(git: Git, branch: string | null): Promise<string | null> {
  const remotes = await git.lines("remote");
  if (remotes.length < 2) return remotes[0] ?? null;
  const chosen = branch === null ? null : await git.answer("config", `branch.${branch}.remote`);
  return remotes.find((name) => name === chosen) ?? remotes.find((name) => name === "origin") ?? null;
}

/**
 * A branch's newest state, or null if there is no such branch. For a local merge that is the person's branch, unless it
 * is merely behind the remote. Otherwise it is the remote's, so that their unpushed commits are never published.
 */
export async function readBranch(store: Store, branch: string, method: LandMethod): Promise<BranchState | null> {
  const remote = await remoteOf(store.own, branch);
  if (remote === null && method !== "merge")
    throw new RepositoryProblem(`${store.brief.location} has no remote named origin, so its work cannot be pushed.`);
  const local = (await store.place?.git.commitAt(`refs/heads/${branch}`)) ?? null;
  // What the person has need not come over the network.
  const tracked = remote && (await store.place?.git.commitAt(`refs/remotes/${remote}/${branch}`));
  await store.takeFromPlace([local, tracked].filter((commit) => typeof commit === "string"));
  let upstream: string | null = null;
  let note: string | undefined;
  try {
    upstream = remote && (await fetchBranch(store, remote, branch));
  } catch (error) {
    if (error instanceof GitKilled) throw error;
    note = `${remote} could not be fetched. ${messageOf(error)}`;
    // Muster's own fetches leave the person's remote-tracking ref behind.
    const heard = await store.recall(local === null && !tracked ? "branches" : "heard", branch);
    upstream = tracked && (heard === null || (await store.git.contains(tracked, heard))) ? tracked : heard;
    if (upstream === null && (local === null || method !== "merge")) throw new RepositoryProblem(note);
  }
  if (remote !== null && !note) await store.remember("heard", branch, upstream);
  const isBehind = local !== null && upstream !== null && (await store.git.contains(upstream, local));
  const commit = method !== "merge" || isBehind ? upstream : (local ?? upstream);
  if (commit === null) return null;
  await store.fillLfs(commit, note ? null : remote);
  await store.remember("branches", branch, commit);
  return { branch, commit, local, upstream, note };
}

/** Brings a remote branch's tip into the store. Not even the person's remote-tracking refs change. */
export async function fetchBranch(store: Store, remote: string, branch: string): Promise<string | null> {
  const ref = `refs/heads/${branch}`;
  const listed = await store.own.within({ seconds: ANSWER_SECONDS }).lines("ls-remote", "--", remote, ref);
  const tip = listed.map((line) => line.split("\t")).find(([, name]) => name === ref)?.[0];
  if (tip === undefined || (await store.has(tip))) return tip ?? null;
  const objectsOnly = ["--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="];
  await store.own.run("fetch", "--quiet", ...objectsOnly, "--", remote, ref);
  await store.takeFromPlace([tip]);
  if (await store.has(tip)) return tip;
  throw new Error(`${branch} was rewritten on ${remote} while it was being fetched.`);
}

/** Never forced. `known` are commits whose LFS objects the remote has. */
export async function pushCommit(
  store: Store,
  remote: string,
  commit: string,
  branch: string,
  known: string[],
): Promise<void> {
  await store.giveToPlace(commit, known);
  // Git LFS would do this from a hook, and Muster runs none.
  if (await usesLfs(store.git, commit)) await store.own.run("lfs", "push", remote, commit);
  const plain = ["--quiet", "--no-verify", "--no-follow-tags", "--no-recurse-submodules"];
  await store.own.run(
    "-c",
    `remote.${remote}.mirror=false`,
    "push",
    ...plain,
    "--",
    remote,
    `${commit}:refs/heads/${branch}`,
  );
}

/** The branch that is checked out, or else the one that the remote calls its default. */
export async function usualBranch(git: Git, place: Place | null): Promise<string | null> {
  const current = await place?.currentBranch();
  const remote = current ? null : await remoteOf(git, null);
  if (remote === null) return current ?? null;
  const listed = await git.within({ seconds: ANSWER_SECONDS }).run("ls-remote", "--symref", "--", remote, "HEAD");
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listed)?.[1] ?? null;
}

/** What a repository is. `git` is the place's own, or for a URL the store's. */
export async function factsOf(
  git: Git,
  place: Place | null,
  commit: string,
  branch: string | null,
): Promise<PlaceFacts> {
  const root = await git.answer("rev-list", "--max-parents=0", "--first-parent", commit, "--");
  if (!root) throw new RepositoryProblem(`${git.cwd} is not a git repository with a commit.`);
  const remote = await remoteOf(git, branch);
  const url = remote && (await git.answer("config", `remote.${remote}.url`));
  return {
    location: place?.git.cwd ?? url ?? "",
    git_dir: place?.gitDir ?? null,
    root_commit: root,
    remote: url ? withoutCredentials(place?.absolute(url) ?? url) : null,
    branch,
  };
}
