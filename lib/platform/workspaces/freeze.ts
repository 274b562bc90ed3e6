import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { readWithin } from "@/lib/platform/system/bounds";
import { describeConflict, listFiles, showTarget, type Target, withParents } from "./catch-up";
import type { Checkout } from "./checkout";
import { hasCommittedSecret, requireNoSecrets } from "./commit-secrets";
import { CONFLICT, requireFitContent, requireNoWorkElsewhere, UnfitHandoff } from "./fitness";
import { requireTargetUnpushed } from "./push-guard";
import { declaredIn, type Gitlink, gitlinksIn, submoduleFault } from "./submodules";
import { barredIn, describeWithdrawn, type Footing, withdrawnIn } from "./withdrawn";
import { merelyUnconverted } from "./working-files";

const TEXT_BYTES = 20 * 1024 * 1024;

/**
 * Turns whatever the worker left into one commit on the card's branch, which holds its parents' work and is safe in the
 * store. It is refused if any of the work lies elsewhere.
 */
export async function freezeCheckout(checkout: Checkout, message: string, footing: Footing): Promise<string> {
  const { target, parents } = footing;
  const { git, store, branch } = checkout;
  await requireTargetUnpushed(checkout, target.branch);
  await requireNothingBegun(checkout);
  await stageAll(checkout, target);
  const own = await commitStaged(checkout, message, footing);
  await requireFitContent(checkout, own, target);
  // A worker that has merely looked at another branch has left its work on its own.
  const tip = await git.commitAt(`refs/heads/${branch}`);
  const hasOnlyLooked = tip !== null && tip !== own && (await store.git.contains(target.commit, own));
  if (hasOnlyLooked && !(await git.contains(own, tip))) {
    await git.run("checkout", "--quiet", branch, "--");
    return freezeCheckout(checkout, message, footing);
  }
  await requireNoWorkElsewhere(checkout, own, target, (other) => hasCommittedSecret(checkout, footing, other));

  await git.run("update-ref", "-m", "Hand off", `refs/heads/${branch}`, own);
  await git.run("symbolic-ref", "HEAD", `refs/heads/${branch}`);
  if (checkout.inGitDir("MERGE_HEAD") || checkout.inGitDir("MERGE_MSG")) await git.run("merge", "--quit");
  if (["CHERRY_PICK_HEAD", "REVERT_HEAD", "sequencer", "SQUASH_MSG"].some((name) => checkout.inGitDir(name)))
    await git.run("cherry-pick", "--quit");
  const held = await withdrawnIn(store, own, footing);
  if (held.length > 0)
    throw new UnfitHandoff(`Your commit holds ${describeWithdrawn(held)}. Muster takes it out before your next turn.`);
  const [barred] = await barredIn(store, own, footing);
  if (barred) {
    const base = await store.git.run("merge-base", own, target.commit);
    throw new UnfitHandoff(
      `Your commit ${barred.slice(0, 12)} holds something that an admin has erased, and a later commit cannot take it back. Run \`git reset --soft ${base}\`, which undoes your commits and keeps your files. Then see that no file holds a secret or personal data, and hand off again.`,
    );
  }
  const { commit, conflicts } = await withParents(store, own, parents);
  if (commit !== own && !(await checkout.advance(commit)))
    throw new UnfitHandoff(
      `Files in your workspace are in the way of your parents' work. Run \`git merge ${commit}\`.`,
    );
  if (conflicts[0]) throw new UnfitHandoff(describeConflict(conflicts[0]));
  await checkout.markKept("frozen", commit);
  await showTarget(checkout, target);
  return commit;
}

async function requireNothingBegun(checkout: Checkout): Promise<void> {
  const begun = [
    ["rebase-merge", "rebase"],
    ["rebase-apply/applying", "am"],
    ["rebase-apply", "rebase"],
  ].find(([name = ""]) => checkout.inGitDir(name))?.[1];
  if (begun) {
    throw new UnfitHandoff(
      `Your workspace is in the middle of \`git ${begun}\`. Finish it with \`git ${begun} --continue\`, or give it up with \`git ${begun} --abort\`.`,
    );
  }
  if (checkout.inGitDir("BISECT_START"))
    throw new UnfitHandoff("Your workspace is in the middle of a bisection. Run `git bisect reset`.");
  const open = await unresolvedFiles(checkout);
  if (open.length > 0)
    throw new UnfitHandoff(
      `There are unresolved conflicts in ${listFiles(open)}. Resolve them, and \`git add\` each file.`,
    );
}

/** A file whose markers have been edited away is resolved, even if the worker forgot to say so. */
async function unresolvedFiles({ git, path: root }: Checkout): Promise<string[]> {
  const sides = new Map<string, Record<string, string>>();
  for (const entry of await git.lines("ls-files", "--unmerged", "-z")) {
    const [, blob = "", stage = "", path = ""] = /^\d+ (\w+) (\d)\t(.*)$/s.exec(entry) ?? [];
    sides.set(path, { ...sides.get(path), [stage]: blob });
  }
  const open: string[] = [];
  for (const [path, { 2: ours, 3: theirs }] of sides) {
    const file = lstatSync(join(root, path), { throwIfNoEntry: false });
    const text =
      ours && theirs && file?.isFile() && file.size < TEXT_BYTES
        ? readWithin({ root }, path, TEXT_BYTES).toString("latin1")
        : null;
    // Git writes no markers into a binary file, and leaves it as our side has it.
    const isEdited = text !== null && !CONFLICT.test(text) && (await git.run("hash-object", "--", path)) !== ours;
    if (!isEdited) open.push(path);
  }
  return open;
}

async function stageAll(checkout: Checkout, target: Target): Promise<void> {
  const { git, path: root } = checkout;
  const nested = (await git.lines("ls-files", "--others", "--exclude-standard", "-z")).filter((path) =>
    path.endsWith("/"),
  );
  if (nested[0]) throw nestedRepository(nested[0].slice(0, -1));
  // These two flags make git overlook a file's changes.
  const hidden = (await git.lines("ls-files", "-v", "-z"))
    .filter((entry) => /^[a-zS]/.test(entry))
    .map((entry) => entry.slice(2));
  const present = hidden.filter((path) => existsSync(join(root, path))).join("\0");
  for (const flag of present ? ["--no-assume-unchanged", "--no-skip-worktree"] : [])
    await git.feed(present, "update-index", flag, "-z", "--stdin");

  const [before, untouched] = await Promise.all([gitlinksIn(git), merelyUnconverted(git)]);
  await git.run("add", "--all", "--sparse");
  const asStored = untouched.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join("");
  if (asStored) await git.feed(asStored, "update-index", "-z", "--index-info");
  if (before.length === 0) return;
  const declared = await declaredIn(git);
  for (const link of await gitlinksIn(git)) {
    const kept = await keepIfStale(checkout, link, before);
    const known = await recordedCommits(checkout, link.path, target);
    if (!declared.has(link.path) && !known.includes(link.commit)) {
      await git.run("update-index", "--force-remove", "--", link.path);
      if (existsSync(join(root, link.path, ".git"))) throw nestedRepository(link.path);
      await git.run("add", "--all", "--sparse");
      continue;
    }
    const fault = await submoduleFault(git, kept, known);
    if (fault) throw new UnfitHandoff(fault);
  }
}

/** After a merge moves a submodule, its folder stays behind until it is updated. That is no change of the worker's. */
async function keepIfStale({ git }: Checkout, link: Gitlink, before: Gitlink[]): Promise<Gitlink> {
  const recorded = before.find(({ path }) => path === link.path);
  if (!recorded || recorded.commit === link.commit) return link;
  const inner = git.at(join(git.cwd, link.path));
  if ((await inner.commitAt(recorded.commit)) !== null && !(await inner.contains(recorded.commit, link.commit)))
    return link;
  if ((await inner.answer("rev-list", "--max-count=1", link.commit, "--not", "--remotes")) !== "") return link;
  await git.run("update-index", "--cacheinfo", `160000,${recorded.commit},${link.path}`);
  return recorded;
}

/** A submodule's commit on the target, and where the card left the target. */
async function recordedCommits({ git }: Checkout, path: string, target: Target): Promise<string[]> {
  const base = (await git.answer("merge-base", "HEAD", target.commit)) ?? target.commit;
  const found = await Promise.all([base, target.commit].map((commit) => git.answer("rev-parse", `${commit}:${path}`)));
  return found.filter((commit) => commit !== null);
}

function nestedRepository(path: string): UnfitHandoff {
  return new UnfitHandoff(
    `${path} is a git repository of its own, so your commit would hold an empty folder in its place. To deliver its files, delete ${path}/.git. Otherwise add it with \`git submodule add\`, or remove it.`,
  );
}

async function commitStaged(checkout: Checkout, message: string, footing: Footing): Promise<string> {
  const { git, store, author } = checkout;
  const [head, headTree, tree, merging] = await Promise.all([
    git.run("rev-parse", "HEAD"),
    git.run("rev-parse", "HEAD^{tree}"),
    git.run("write-tree"),
    git.commitAt("MERGE_HEAD"),
  ]);
  const parents = merging === null ? [head] : [head, merging];
  const isCommitted = tree === headTree && merging === null;
  const draft = isCommitted
    ? head
    : await git.as(author).run("commit-tree", tree, ...parents.flatMap((one) => ["-p", one]), "-m", "Draft");
  await requireNoSecrets(checkout, { draft, head }, footing);
  const missing = await checkout.save(draft, footing.target.commit);
  if (missing.length > 0) {
    throw new UnfitHandoff(
      `Your commits point to LFS objects that are not in your workspace: ${listFiles(missing)}. Run \`git lfs fetch --all\`, or add those files again.`,
    );
  }
  return isCommitted ? head : store.commit(tree, parents, author, footing.secrets.text(message));
}
