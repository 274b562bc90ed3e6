import { appendFileSync, existsSync, lstatSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import type { WorktreeView } from "@/lib/model/views/runner";
import { readIfPresent } from "@/lib/platform/system/files";
import { Git, type GitUser } from "./git";

const FOLDER = ".worktrees";

/** The card cannot start from its parents' work until someone acts; trying again would not help. */
export class BaseUnavailable extends Error {}

const queues = new Map<string, Promise<unknown>>();

/** Git does not lock its list of worktrees, so two changes to one repository take turns. */
export function inTurn<Value>(repo: string, work: () => Promise<Value>): Promise<Value> {
  const result = (queues.get(repo) ?? Promise.resolve()).then(work);
  queues.set(
    repo,
    result.catch(() => {}),
  );
  return result;
}

/** Makes or reopens a card's worktree, holding every commit that its parents had accepted. */
export function prepareWorktree(
  card: string,
  request: WorktreeView,
  user: GitUser,
): Promise<{ path: string; base: string }> {
  return inTurn(request.repo, async () => {
    const repo = new Git(request.repo, user).as("Muster");
    if (!(await repo.succeeds("rev-parse", "--verify", "HEAD"))) {
      const { stderr } = await repo.attempt("rev-parse", "--git-dir");
      throw new BaseUnavailable(`${request.repo} is not a git repository with a commit. ${stderr.trim()}`.trim());
    }
    const path = join(await repo.run("rev-parse", "--show-toplevel"), FOLDER, card);
    const ref = `refs/heads/${request.branch}`;
    const hasBranch = await repo.succeeds("rev-parse", "--verify", ref);
    const base = await chooseBase(repo, request, request.base ?? (hasBranch ? await repo.run("rev-parse", ref) : null));
    if (!existsSync(join(path, ".git"))) {
      await hideFolder(repo);
      // A worktree whose folder was deleted by hand is still listed, and would block its branch.
      await repo.attempt("worktree", "remove", path);
      await repo.run("worktree", "add", ...(hasBranch ? [path, request.branch] : ["-b", request.branch, path, base]));
    }
    const worktree = repo.at(path);
    if (!(await worktree.contains("HEAD", base)) && !(await worktree.succeeds("merge", "--no-edit", base))) {
      await worktree.attempt("merge", "--abort");
      throw new BaseUnavailable(
        `Its parents' accepted work does not merge into its branch. Run \`git merge ${base}\` in ${path}, resolve it, and unblock the card.`,
      );
    }
    return { path, base };
  });
}

async function chooseBase(repo: Git, { parents, repo: place }: WorktreeView, start: string | null): Promise<string> {
  const head = await repo.run("rev-parse", "HEAD");
  const unmerged = [];
  for (const parent of parents) {
    if (!(await repo.succeeds("cat-file", "-e", `${parent.commit}^{commit}`))) {
      throw new BaseUnavailable(
        `The accepted commit ${parent.commit.slice(0, 12)} of its parent ${parent.card} is not in ${place}. Fetch it there, and unblock the card.`,
      );
    }
    if (!(await repo.contains(start ?? head, parent.commit))) unmerged.push(parent);
  }
  let base = start ?? (unmerged.length === parents.length ? unmerged[0]?.commit : null) ?? head;
  for (const { card, commit } of unmerged) {
    if (await repo.contains(base, commit)) continue;
    base = (await repo.contains(commit, base)) ? commit : await combine(repo, base, commit, card);
  }
  return base;
}

async function combine(repo: Git, base: string, commit: string, card: string): Promise<string> {
  const merge = await repo.attempt("merge-tree", "--write-tree", "--name-only", "--no-messages", base, commit);
  const [tree = "", ...conflicts] = merge.stdout.trim().split("\n");
  if (merge.code === 0)
    return repo.run("commit-tree", tree, "-p", base, "-p", commit, "-m", `Merge the work of ${card}`);
  if (merge.code !== 1)
    throw new BaseUnavailable(`Merging several parents needs git 2.38 or later. ${merge.stderr.trim()}`);
  throw new BaseUnavailable(
    `The accepted work of its parent ${card} conflicts with the rest of its base, in ${conflicts.slice(0, 10).join(", ")}. ` +
      "Merge the parents' branches into the repository's own, and unblock the card.",
  );
}

/** Keeps the worktrees out of the repository's status, without touching a tracked file. */
async function hideFolder(repo: Git): Promise<void> {
  const exclude = resolve(repo.cwd, await repo.run("rev-parse", "--git-path", "info/exclude"));
  if (!lstatSync(exclude, { throwIfNoEntry: false })?.isFile()) return;
  if (!readIfPresent(exclude)?.includes(`/${FOLDER}/`)) appendFileSync(exclude, `\n/${FOLDER}/\n`);
}

/** Removes a card's worktree only if nothing in it is uncommitted, and another branch or a remote holds its commits. */
export function removeWorktree(
  card: string,
  { repo: place, branch }: { repo: string; branch: string },
  env: GitUser["env"],
): Promise<boolean> {
  return inTurn(place, async () => {
    const owner = process.getuid?.() === 0 && existsSync(place) ? lstatSync(realpathSync(place)) : undefined;
    const repo = new Git(place, { env, uid: owner?.uid, gid: owner?.gid });
    const path = join(await repo.run("rev-parse", "--show-toplevel"), FOLDER, card);
    if (!existsSync(join(path, ".git")) || realpathSync(path) !== path) return false;
    const worktree = repo.at(path);
    if ((await worktree.run("status", "--porcelain", "--untracked-files=all")) !== "") return false;
    const own = `refs/heads/${branch}`;
    for (const tip of ["HEAD", own]) {
      const holders = await worktree.run(
        "for-each-ref",
        "--format=%(refname)",
        "--contains",
        tip,
        "refs/heads",
        "refs/remotes",
      );
      if (!holders.split("\n").some((ref) => ref && ref !== own && !ref.startsWith("refs/heads/wt/"))) return false;
    }
    await repo.run("worktree", "remove", path);
    if (branch === `wt/${card}`) await repo.run("branch", "-D", branch);
    return true;
  });
}
