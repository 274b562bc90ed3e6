import type { ParentCommit } from "@/lib/model/views/git-work";
import type { Checkout } from "./checkout";
import type { Store } from "./store";
import { fileStates, isClean } from "./working-files";

const LISTED_FILES = 20;

export interface Target {
  branch: string;
  commit: string;
  /** Its tip on the remote, where this host knows that. */
  upstream?: string | null;
}

export interface Conflict {
  card: string;
  commit: string;
  files: string[];
}

/** Merges in each parent's work that a commit lacks, and returns those that conflict. */
export async function withParents(
  store: Store,
  start: string,
  parents: ParentCommit[],
): Promise<{ commit: string; conflicts: Conflict[] }> {
  let commit = start;
  const conflicts: Conflict[] = [];
  for (const { card, commit: accepted, landed_as: landed } of parents) {
    if (await store.git.contains(commit, accepted)) continue;
    const merged = await store.merge(commit, landed ?? accepted, "Muster", `Merge the work of ${card}`);
    if (typeof merged === "string") commit = merged;
    else conflicts.push({ card, commit: landed ?? accepted, files: merged });
  }
  return { commit, conflicts };
}

/**
 * The commit to work from: the card's own work if it has any, with its parents' and the target's. A conflict with the
 * target is left for the landing to send back, since it may be a parent's to resolve.
 */
export async function startingPoint(
  store: Store,
  own: string | null,
  parents: ParentCommit[],
  target: Target,
): Promise<string> {
  const [first] = parents;
  const { commit } = await withParents(store, own ?? first?.landed_as ?? first?.commit ?? target.commit, parents);
  if (commit === target.commit || !(await store.git.succeeds("merge-base", commit, target.commit))) return commit;
  const merged = await store.merge(commit, target.commit, "Muster", `Merge ${target.branch}`);
  return typeof merged === "string" ? merged : commit;
}

/**
 * Brings a checkout up to its parents' work and its target, as far as that disturbs nothing. False if the card's own work
 * keeps the target out.
 */
export async function catchUp(checkout: Checkout, parents: ParentCommit[], target: Target): Promise<boolean> {
  const { git, store } = checkout;
  if (checkout.inGitDir("MERGE_HEAD")) return true;
  const head = await git.run("rev-parse", "HEAD");
  await checkout.save(head, target.commit);
  // With no work of its own it starts again, which also drops whatever its parents have withdrawn.
  const isUntouched = head === checkout.receipt.start && isClean(await fileStates(git));
  const next = await startingPoint(store, isUntouched ? null : head, parents, target);
  if (next !== head) await store.fillLfs(next, null);
  if (!isUntouched)
    return store.git.contains(next !== head && (await checkout.advance(next)) ? next : head, target.commit);
  if (next === head) return true;
  await checkout.resetTo(next);
  checkout.note({ start: next });
  await checkout.markKept("start", next);
  return true;
}

/** Begins the merge of a parent whose work conflicts, for the worker to finish. Returns what to tell the worker. */
export async function handOverConflict(
  checkout: Checkout,
  parents: ParentCommit[],
  target: Target,
): Promise<string | null> {
  const { git, store } = checkout;
  // In the middle of a rebase HEAD may lack the parents' work, and a merge would displace the commit that is being replayed.
  const isRebasing = checkout.inGitDir("rebase-merge") || checkout.inGitDir("rebase-apply");
  if (!checkout.inGitDir("MERGE_HEAD") && !isRebasing && parents.length > 0) {
    const head = await git.run("rev-parse", "HEAD");
    await checkout.save(head, target.commit);
    const [conflict] = (await withParents(store, head, parents)).conflicts;
    if (conflict && (await fileStates(git)).changed.length === 0) {
      const message = `Merge the work of ${conflict.card}`;
      await git.attempt(
        "merge",
        "--no-commit",
        "--no-ff",
        "--no-squash",
        "--no-verify-signatures",
        "-m",
        message,
        conflict.commit,
      );
    }
    if (conflict && !checkout.inGitDir("MERGE_HEAD")) return describeConflict(conflict);
  }
  const files = await unmergedFiles(checkout);
  if (files.length === 0) return null;
  const merging = await git.commitAt("MERGE_HEAD");
  const parent = parents.find(({ commit, landed_as }) => merging !== null && [commit, landed_as].includes(merging));
  const what = parent
    ? `The accepted work of your parent ${parent.card} is being merged in, and conflicts`
    : "There are conflicts";
  // A later rebase would drop any work of the worker's own that is part of the merge commit.
  const commit = merging === null ? "" : " Commit the merge before you go on.";
  return `${what} in ${listFiles(files)}. Resolve them first, so that the intent of both sides is kept, and \`git add\` each file.${commit}`;
}

export function describeConflict({ card, commit, files }: Conflict): string {
  return `Your work must hold the accepted work of its parent ${card}, which conflicts with it in ${listFiles(files)}. Run \`git merge ${commit}\` unless that merge has begun, and resolve the conflicts.`;
}

export async function unmergedFiles({ git }: Checkout): Promise<string[]> {
  return [
    ...new Set((await git.lines("ls-files", "--unmerged", "-z")).map((line) => line.slice(line.indexOf("\t") + 1))),
  ];
}

export function listFiles(files: string[], count = files.length): string {
  const more = count - LISTED_FILES;
  return files.slice(0, LISTED_FILES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Keeps the target's names in the checkout up to date, unless the worker has put them to a use of its own. */
export async function showTarget(checkout: Checkout, { branch, commit, upstream }: Target): Promise<void> {
  const { git } = checkout;
  const ref = `refs/heads/${branch}`;
  const [tip, current, remote] = await Promise.all([
    git.commitAt(ref),
    git.answer("symbolic-ref", "--quiet", "HEAD"),
    git.answer("config", `branch.${branch}.remote`),
  ]);
  const isOwnWork =
    tip !== null &&
    (await git.run("rev-list", "--max-count=1", tip, "--not", commit, "--glob=refs/muster/kept/*")) !== "";
  const updates = [
    `update refs/muster/kept/target ${commit}`,
    ...(current === ref || isOwnWork ? [] : [`update ${ref} ${commit}`]),
    ...(remote && upstream !== null ? [`update refs/remotes/${remote}/${branch} ${upstream ?? commit}`] : []),
  ];
  await git.feed(`${updates.join("\n")}\n`, "update-ref", "--stdin");
}

/** Calls off a rebase that an earlier run was in the middle of. Returns what to tell the worker. */
export async function abandonRebase(checkout: Checkout): Promise<string | null> {
  const { git } = checkout;
  if (!checkout.inGitDir("rebase-merge") && !checkout.inGitDir("rebase-apply")) return null;
  const verb = checkout.inGitDir("rebase-apply/applying") ? "am" : "rebase";
  // Whatever had been resolved so far stays within reach.
  await git.run("add", "--update");
  const state = await git
    .as(checkout.author)
    .run("commit-tree", await git.run("write-tree"), "-p", "HEAD", "-m", "Unfinished");
  await git.run("update-ref", "--create-reflog", "refs/muster/unfinished", state);
  if (!(await git.succeeds(verb, "--abort"))) {
    // It was killed before it had written down where it began, and so before it changed anything.
    await git.attempt(verb, "--quit");
  }
  return `An earlier run ended in the middle of \`git ${verb}\`, which has been aborted. The files as they were then are in the commit ${state}.`;
}

/** Puts a checkout at a commit, whatever it holds. Returns a commit with its files as they were. */
export async function restartAt(checkout: Checkout, commit: string): Promise<string> {
  const { git, store } = checkout;
  await abandonRebase(checkout);
  await git.attempt("add", "--all", "--sparse", "--ignore-errors");
  const state = await git
    .as(checkout.author)
    .run("commit-tree", await git.run("write-tree"), "-p", "HEAD", "-m", "Left behind");
  await git.run("update-ref", "--create-reflog", "refs/muster/unfinished", state);
  await store.fillLfs(commit, null);
  await git.run("symbolic-ref", "HEAD", `refs/heads/${checkout.branch}`);
  await checkout.resetTo(commit);
  await checkout.markKept("frozen", commit);
  return state;
}

/** Takes a landed change back in the checkout's files, and leaves any conflict for a worker. */
export async function applyRevert(checkout: Checkout, { from, to }: { from: string; to: string }): Promise<void> {
  const change = await checkout.store.scratchCommit(`${to}^{tree}`, [from]);
  const result = await checkout.git.attempt("revert", "--no-commit", change);
  if (result.code > 1) throw checkout.git.failure(["revert"], result);
  await checkout.git.run("revert", "--quit");
}
