import { statSync } from "node:fs";
import { clip } from "@/lib/model/format";
import { Git, type GitUser } from "./git";
import { inTurn } from "./worktree";

/** Nothing was merged, and the cause lies with the repository, not with the work. */
export class MergeUnavailable extends Error {}

export interface MergeRequest {
  repo: string;
  commit: string;
  /** The author of the merge commit, if one is needed. */
  by: string;
  message: string;
}

export interface Merge {
  outcome: "merged" | "conflict";
  branch: string;
  /** The tip of the branch afterwards. */
  commit: string;
  conflicts: string[];
}

/**
 * Merges a commit into the branch that a repository has checked out. The result is built in the object store, and the
 * checkout only ever fast-forwards to it, so it is never left half merged.
 */
export function mergeCommit(request: MergeRequest, env: GitUser["env"]): Promise<Merge> {
  return inTurn(request.repo, async () => {
    const { commit } = request;
    const git = await openCheckout(request, env);
    const branch = await git.run("branch", "--show-current");
    if (branch === "") throw new MergeUnavailable(`${git.cwd} has no branch checked out. Switch to one there.`);
    const head = await git.run("rev-parse", "HEAD");
    if (await git.contains(head, commit)) return { outcome: "merged", branch, commit: head, conflicts: [] };

    let tip = commit;
    if (!(await git.contains(commit, head))) {
      const merge = await git.attempt("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", head, commit);
      const [tree, ...conflicts] = merge.stdout.split("\0").filter(Boolean);
      if (tree && merge.code === 1) return { outcome: "conflict", branch, commit: head, conflicts };
      if (!tree || merge.code !== 0)
        throw new MergeUnavailable(`git (2.38 or later is needed) could not merge: ${merge.stderr.trim()}`);
      tip = await git.run("commit-tree", tree, "-p", head, "-p", commit, "-m", request.message);
    }
    // A branch's mergeOptions could turn this into a squash, and autostash would move uncommitted work.
    const forward = await git.attempt(
      "merge",
      "--ff-only",
      "--no-squash",
      "--no-autostash",
      "--no-overwrite-ignore",
      tip,
    );
    if (forward.code !== 0) {
      throw new MergeUnavailable(
        `The checkout at ${git.cwd} is in the way. git says: ${clip(forward.stderr.trim(), 1000)}`,
      );
    }
    return { outcome: "merged", branch, commit: tip, conflicts: [] };
  });
}

async function openCheckout({ repo, commit, by }: MergeRequest, env: GitUser["env"]): Promise<Git> {
  const folder = statSync(repo, { throwIfNoEntry: false });
  const owner = process.getuid?.() === 0 ? { uid: folder?.uid, gid: folder?.gid } : {};
  const git = new Git(repo, { env, ...owner }).as(by);
  if (!folder || !(await git.succeeds("cat-file", "-e", `${commit}^{commit}`))) {
    throw new MergeUnavailable(
      `The commit ${commit.slice(0, 12)} is not in ${repo} on the server. Approve without merging, and merge it where it was made.`,
    );
  }
  return git.at(await git.run("rev-parse", "--show-toplevel"));
}
