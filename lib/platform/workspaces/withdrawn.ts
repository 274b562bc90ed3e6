// Work that a checkout took from a parent, and that is no longer accepted.
import type { Redactor } from "@/lib/model/redact";
import type { ParentCommit, WorktreeView } from "@/lib/model/views/git-work";
import { applyRevert, listFiles, startingPoint, type Target, unmergedFiles } from "./catch-up";
import type { Checkout } from "./checkout";
import type { Store } from "./store";

export interface Footing {
  target: Target;
  parents: ParentCommit[];
  withdrawn: WorktreeView["withdrawn"];
  barred: WorktreeView["barred"];
  /** What its commits must not hold. */
  secrets: Redactor;
  /** The commit of the person's own branch, if the card goes on from one. */
  inherited?: string[];
}

/** The withdrawn commits that a commit holds, and that neither the target nor a parent still stands on. */
export async function withdrawnIn(store: Store, commit: string, footing: Footing): Promise<Footing["withdrawn"]> {
  if (footing.withdrawn.length === 0) return [];
  const own = await ownCommits(store, commit, footing);
  return footing.withdrawn.filter((work) => own.includes(work.commit));
}

/** The same for the card's own commits that hold something erased. */
export async function barredIn(store: Store, commit: string, footing: Footing): Promise<string[]> {
  if (footing.barred.length === 0) return [];
  return (await ownCommits(store, commit, footing)).filter((own) => footing.barred.includes(own));
}

async function ownCommits(store: Store, commit: string, footing: Footing): Promise<string[]> {
  return store.git.lines("rev-list", commit, "--not", ...(await standingCommits(store, footing)));
}

export function describeWithdrawn(held: Footing["withdrawn"]): string {
  return `work of ${[...new Set(held.map(({ card }) => card))].join(" and ")} that is no longer accepted`;
}

/**
 * Puts the card's own change on a fresh start, as one commit. A revert would leave the withdrawn commits in its history,
 * and so on the target. Returns what to tell the worker.
 */
export async function takeOutWithdrawn(checkout: Checkout, footing: Footing): Promise<string | null> {
  const { git, store } = checkout;
  const { target, parents } = footing;
  if (footing.withdrawn.length === 0 || checkout.inGitDir("MERGE_HEAD") || checkout.inGitDir("rebase-merge"))
    return null;
  const head = await git.run("rev-parse", "HEAD");
  await checkout.save(head, target.commit);
  const held = await withdrawnIn(store, head, footing);
  if (held.length === 0 || (await unmergedFiles(checkout)).length > 0) return null;
  const bases = await store.git.lines("merge-base", "--all", head, ...(await standingCommits(store, footing)));
  let [inherited = head, ...others] = [...held.map(({ commit }) => commit), ...bases];
  for (const commit of others)
    inherited = await store.scratchCommit((await store.mergeTree(inherited, commit)).tree, [inherited, commit]);
  const start = await startingPoint(store, null, parents, target);
  await store.fillLfs(start, null);
  await git.run("update-ref", "refs/muster/kept/withdrawn", head);
  await git.run("add", "--update");
  await applyRevert(checkout, { from: start, to: inherited });
  const tree = await git.answer("write-tree");
  const isOwn = tree !== null && tree !== (await git.run("rev-parse", `${start}^{tree}`));
  const draft = isOwn && (await git.as(checkout.author).run("commit-tree", tree, "-p", start, "-m", "Draft"));
  if (draft) await checkout.save(draft, target.commit);
  const message = "Keep the work so far, without what its parents have withdrawn";
  await git.run("update-ref", "HEAD", isOwn ? await store.commit(tree, [start], checkout.author, message) : start);
  const tangled = tree === null ? await unmergedFiles(checkout) : [];
  const diffs = held.map(({ commit }) => `\`git diff ${start}...${commit}\``).join(" and ");
  const rest =
    tangled.length > 0
      ? ` It is still in ${listFiles(tangled)}, where it meets other changes. There, leave out what ${diffs} shows.`
      : "";
  return `Your workspace held ${describeWithdrawn(held)}, which has been taken out.${rest} Your own changes are kept, but not your commits, which end at ${head}. Check that your work holds without it.`;
}

function standingCommits(store: Store, { target, parents }: Footing): Promise<string[]> {
  return store.git.having([target.commit, ...parents.map(({ commit }) => commit)]);
}
