import { listFiles, type Target } from "./catch-up";
import type { Checkout } from "./checkout";
import type { Git } from "./git";

/** The checkout holds work that one commit cannot. The message tells the worker what to do. */
export class UnfitHandoff extends Error {}

export const CONFLICT = /^<{7} [\s\S]*^>{7} /m;

export async function requireFitContent(checkout: Checkout, commit: string, target: Target): Promise<void> {
  const { git, brief } = checkout.store;
  const base = await git.answer("merge-base", commit, target.commit);
  if (base === null) {
    throw new UnfitHandoff(
      `Your commit shares no history with ${target.branch}. Put your work on top of it, with \`git reset --soft ${target.commit}\`.`,
    );
  }
  const adding = [
    "log",
    "--format=",
    "--name-only",
    "--no-renames",
    "--diff-filter=A",
    "-z",
    `${target.commit}..${commit}`,
  ];
  const copied =
    brief.copy.length === 0 ? [] : await git.with({ GIT_LITERAL_PATHSPECS: "1" }).lines(...adding, "--", ...brief.copy);
  if (copied.length > 0) {
    throw new UnfitHandoff(
      `${listFiles([...new Set(copied)])} was copied in for your use, and must be in none of your commits. Run \`git reset --soft ${base}\`, then \`git rm --cached\` it, and let git ignore it.`,
    );
  }
  const marked: string[] = [];
  for (const path of await filesWithMarkers(git, base, commit)) {
    if ((await checkout.git.run("check-attr", "conflict-marker-size", "--", path)).endsWith(": unspecified"))
      marked.push(path);
  }
  if (marked.length > 0) {
    throw new UnfitHandoff(
      `There are conflict markers in ${listFiles(marked)}. Resolve the conflicts. If the markers belong there, give the file another conflict-marker-size in .gitattributes.`,
    );
  }
}

/** The files to which a change adds a conflict's markers. */
async function filesWithMarkers(git: Git, base: string, commit: string): Promise<string[]> {
  const pickaxe = ["--name-only", "-z", "--diff-filter=d", "--find-renames", "-G^<<<<<<< "];
  const marked: string[] = [];
  for (const path of await git.lines("diff", ...pickaxe, base, commit)) {
    const count = async (at: string): Promise<number> => {
      const text = (await git.answer("cat-file", "blob", `${at}:${path}`)) ?? "";
      return CONFLICT.test(text) ? (text.match(/^<{7} /gm)?.length ?? 0) : 0;
    };
    if ((await count(commit)) > (await count(base))) marked.push(path);
  }
  return marked;
}

/** Refuses work that lies in a stash, on another branch or on none, unless the commit holds the same. */
export async function requireNoWorkElsewhere(
  checkout: Checkout,
  commit: string,
  target: Target,
  holdsSecret: (commit: string) => Promise<boolean>,
): Promise<void> {
  const { git, store, branch } = checkout;
  const tree = await store.git.run("rev-parse", `${commit}^{tree}`);
  const addsNothing = async (other: string): Promise<boolean> => {
    // Comparing would copy it into the store, from which nothing is ever removed.
    if (await holdsSecret(other)) return false;
    await checkout.save(other, target.commit);
    return (await store.mergeTree(commit, other).catch(() => null))?.tree === tree;
  };
  for (const stash of await git.lines("stash", "list", "--format=%H")) {
    // A stash keeps untracked files in a third parent, which a merge does not see.
    const untracked = await git.commitAt(`${stash}^3`);
    const lacks =
      untracked !== null &&
      (await git.run("diff", "--name-only", "--no-renames", "--diff-filter=DM", untracked, commit)) !== "";
    if (lacks || !(await addsNothing(stash))) {
      throw new UnfitHandoff(
        "Your workspace has work in `git stash`, which your commit does not hold. Bring it back with `git stash pop`, or drop it with `git stash drop`.",
      );
    }
  }
  const moves = (await git.answer("reflog", "show", "--format=%H %gs", "HEAD", "--")) ?? "";
  // A remote's branch is someone else's work, unless the worker made that commit and pushed it.
  const othersOf = (tip: string): string[] => (moves.includes(`${tip} commit`) ? [] : ["--remotes"]);
  for (const entry of await git.lines(
    "for-each-ref",
    "--format=%(objectname) %(refname:lstrip=2)",
    `--no-merged=${commit}`,
    "refs/heads",
  )) {
    const [tip = "", name = ""] = entry.split(" ");
    const elsewhere = name === branch ? [] : [...othersOf(tip), "--glob=refs/muster/kept/*"];
    const isOwn =
      (await git.run("rev-list", "--max-count=1", tip, "--not", commit, target.commit, ...elsewhere)) !== "";
    if (isOwn && !(await addsNothing(tip))) {
      throw new UnfitHandoff(
        `The branch ${name} has commits that are not in what you have checked out. Take them in with \`git merge ${name}\`, or drop them with \`git branch -D ${name}\`.`,
      );
    }
  }
  // No command drops a commit that is on no branch, so the worker is told of each only once.
  for (const tip of moves.match(/(?<=^\w+ checkout: moving from )[0-9a-f]{40,64}(?= to )/gm) ?? []) {
    const { abandoned = [] } = checkout.receipt;
    const held = [commit, "--branches", "--tags", "--glob=refs/muster/*", ...othersOf(tip)];
    const isLoose = await git.answer("rev-list", "--max-count=1", tip, "--not", ...held);
    if (abandoned.includes(tip) || !isLoose || (await addsNothing(tip))) continue;
    checkout.note({ abandoned: [...abandoned, tip] });
    throw new UnfitHandoff(
      `You left commits behind on a detached HEAD. Take them in with \`git merge ${tip}\`, or hand off again to leave them out.`,
    );
  }
}
