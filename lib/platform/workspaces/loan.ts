// A reviewing lane works in the maker's checkout, where the packages are installed. It gives that back as it found it.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Loan, noteReceipt, receiptOf } from "./checkout";
import type { Git } from "./git";
import { removeLocks } from "./working-files";

/** Records what a checkout holds, unless that has been done for this run. */
export async function lend(git: Git, run: number): Promise<void> {
  if (loanOf(git.cwd, run)) return;
  const loan: Loan = {
    run,
    head: await git.run("rev-parse", "HEAD"),
    branch: await git.answer("symbolic-ref", "--quiet", "HEAD"),
    files: await treeOfFiles(git),
    branches: await branchesOf(git),
    stashes: (await stashesOf(git)).length,
  };
  await git.run("reset", "--quiet");
  await git.run("update-ref", "refs/muster/lent", await commit(git, loan.files, [loan.head], "Before a review"));
  noteReceipt(git.cwd, { loan });
}

export function isLent(path: string, run: number): boolean {
  return loanOf(path, run) !== null;
}

/** Undoes what the run did to the files, branches and stashes. Returns a commit that keeps it, or null if it did nothing. */
export async function takeBack(git: Git, run: number): Promise<string | null> {
  const loan = loanOf(git.cwd, run);
  if (!loan) return null;
  removeLocks(git.cwd);
  const [files, head, branches] = [await treeOfFiles(git), await git.commitAt("HEAD"), await branchesOf(git)];
  const stashed = (await stashesOf(git)).reverse().slice(loan.stashes);
  const known = [loan.head, ...Object.values(loan.branches)];
  const made = [head ?? loan.head, ...Object.values(branches), ...stashed].filter((tip) => !known.includes(tip));
  const hasChanged = files !== loan.files || made.length > 0;
  const kept = hasChanged
    ? await commit(git, files, [...new Set([head ?? loan.head, ...made])], "Left by a review")
    : null;
  if (kept) await git.run("update-ref", `refs/muster/reviews/${kept}`, kept);

  for (const state of ["rebase-merge", "rebase-apply", "sequencer"])
    rmSync(join(git.cwd, ".git", state), { recursive: true, force: true });
  for (const _ of stashed) await git.run("stash", "drop", "--quiet");
  for (const ref of new Set([...Object.keys(branches), ...Object.keys(loan.branches)])) {
    const tip = loan.branches[ref];
    if (tip !== branches[ref]) await git.run("update-ref", ...(tip ? [ref, tip] : ["-d", ref]));
  }
  await (loan.branch
    ? git.run("symbolic-ref", "HEAD", loan.branch)
    : git.run("update-ref", "--no-deref", "HEAD", loan.head));
  await git.run("read-tree", "--reset", "-u", loan.files);
  await git.run("reset", "--quiet");
  noteReceipt(git.cwd, { loan: undefined });
  return kept;
}

/** Only the run's own loan counts: one that was never taken back says nothing of the work done since. */
function loanOf(path: string, run: number): Loan | null {
  const { loan } = receiptOf(path);
  return loan?.run === run ? loan : null;
}

async function treeOfFiles(git: Git): Promise<string> {
  await git.attempt("add", "--all", "--sparse", "--ignore-errors");
  return git.run("write-tree");
}

function commit(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  return git
    .as("Muster")
    .run("commit-tree", "--no-gpg-sign", tree, ...parents.flatMap((parent) => ["-p", parent]), "-m", message);
}

async function branchesOf(git: Git): Promise<Record<string, string>> {
  const lines = await git.lines("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads");
  return Object.fromEntries(lines.map((line) => line.split(" ")));
}

function stashesOf(git: Git): Promise<string[]> {
  return git.lines("stash", "list", "--format=%H");
}
