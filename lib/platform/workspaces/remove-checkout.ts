import { existsSync, lstatSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { gitIn, leftOut } from "./checkout";
import { removeFolder } from "./folders";
import { type GitHost, ownerOf, type Place } from "./place";
import { fileStates, isCache, isClean } from "./working-files";

/** Removes a card's checkout only if git can show that nothing is lost with it. */
export async function removeCheckout(path: string, { env, confiner }: GitHost, copied: string[]): Promise<boolean> {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return false;
  const owner = ownerOf(path, { PATH: env.PATH, HOME: env.HOME });
  const git = gitIn(path, { ...owner, launcher: confiner.launcherFor(path, owner) });
  const states = await fileStates(git);
  if (!isClean(states) || leftOut(path, states.ignored, copied).length > 0) return false;
  const own = ["HEAD", "--branches", ...((await git.commitAt("refs/stash")) ? ["refs/stash"] : [])];
  if (
    (await git.run("rev-list", "--max-count=1", ...own, "--not", "--remotes", "--glob=refs/muster/kept/*", "--")) !== ""
  )
    return false;
  for (const suffix of ["", ".made", ".draft", ".lost"]) await removeFolder(path + suffix);
  return true;
}

/** The worktree that release 0.1 or Hermes made for a card inside the person's repository, if it is still there. */
export function innerWorktree(place: Place | null, card: string): string | null {
  const path = place && join(place.git.cwd, ".worktrees", card);
  return path && existsSync(join(path, ".git")) && realpathSync(path) === path ? path : null;
}

/** Removes such a worktree if it is clean, and another branch or a remote holds its commits. */
export async function removeInnerWorktree(place: Place, path: string, card: string): Promise<boolean> {
  const git = gitIn(path, place.git.user);
  const states = await fileStates(git);
  if (!isClean(states) || states.ignored.some((name) => !isCache(path, name))) return false;
  const holders = await git.lines(
    "for-each-ref",
    "--format=%(refname)",
    "--contains=HEAD",
    "refs/heads",
    "refs/remotes",
  );
  const own = await git.answer("symbolic-ref", "--quiet", "HEAD");
  if (!holders.some((ref) => ref !== own && !ref.startsWith("refs/heads/wt/"))) return false;
  await place.git.run("worktree", "remove", "--force", path);
  if (own === `refs/heads/wt/${card}`) await place.git.run("branch", "-D", `wt/${card}`);
  return true;
}
