import { formatBytes } from "@/lib/model/format";
import type { ParentCommit } from "@/lib/model/views/git-work";
import type { ChangesView } from "@/lib/model/views/history";
import type { Target } from "./catch-up";
import { TRUNCATED } from "./git";
import type { Store } from "./store";

const MAX_FILES = 2000;
const MAX_DIFF_BYTES = 20 * 1024 * 1024;
const PLAIN_DIFF = [
  ...["diff", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames"],
  ...["--ignore-submodules=none", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/"],
];

type Files = ChangesView["files"];

export interface Changes extends Omit<ChangesView, "branch" | "diff_id" | "since" | "since_earlier"> {
  diff: string;
  /** The diff from another commit of the card to this one, without what the target gained in between. */
  since(commit: string): Promise<string | null>;
}

/** Exactly what landing a commit would add to its target. If the two conflict, what it adds to where it left the target. */
export async function describeChanges(
  store: Store,
  commit: string,
  target: Target,
  parents: ParentCommit[],
  isReliedOn: (file: Files[number]) => boolean = () => false,
): Promise<Changes> {
  const base = await store.git.run("merge-base", target.commit, commit);
  const merged = await store.mergeTree(target.commit, commit);
  const { conflicts } = merged;
  const [onto, result] = conflicts.length > 0 ? [base, commit] : [target.commit, merged.tree];
  const carried = await unlanded(store, onto, parents);
  const files = await markParents(store, await filesBetween(store, onto, result), { onto, result, carried });
  // A long list is cut. The last to go are the files that a gate relies on, and before them the card's own.
  const rank = (file: Files[number]): number => (isReliedOn(file) ? 0 : file.own === false ? 2 : 1);
  return {
    ...{ base, commit, ...(await diffBetween(store, onto, result)) },
    target: { branch: target.branch, commit: target.commit },
    file_count: files.length,
    own_file_count: files.filter(({ own }) => own !== false).length,
    files: (files.length > MAX_FILES ? files.toSorted((a, b) => rank(a) - rank(b)) : files).slice(0, MAX_FILES),
    carries: carried.map(({ card, commit: theirs }) => ({ card, commit: theirs })),
    ...(conflicts.length > 0 && { conflicts: conflicts.slice(0, MAX_FILES) }),
    async since(earlier) {
      if (!(await store.has(earlier))) return null;
      const { diff, truncated } = await diffBetween(store, (await store.mergeTree(onto, earlier)).tree, result);
      return truncated ? null : diff;
    },
  };
}

/** The parents whose work the target lacks, each after those that it builds on. */
async function unlanded(store: Store, onto: string, parents: ParentCommit[]): Promise<ParentCommit[]> {
  const counted: [ParentCommit, number][] = [];
  for (const parent of parents.filter(({ landed_as }) => landed_as === null)) {
    counted.push([parent, Number(await store.git.run("rev-list", "--count", `${onto}..${parent.commit}`))]);
  }
  return counted
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => a - b)
    .map(([parent]) => parent);
}

async function markParents(
  store: Store,
  files: Files,
  { onto, result, carried }: { onto: string; result: string; carried: ParentCommit[] },
): Promise<Files> {
  if (carried.length === 0) return files;
  const changed = async (from: string, to: string): Promise<Set<string>> =>
    new Set(await store.git.lines("diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", from, to));
  const theirs: [string, Set<string>][] = [];
  let inherited = onto;
  for (const { card, commit } of carried) {
    const { tree } = await store.mergeTree(inherited, commit);
    theirs.push([card, await changed(inherited, tree)]);
    inherited = await store.scratchCommit(tree, [inherited, commit]);
  }
  const own = await changed(inherited, result);
  return files.map((file) => {
    const isIn = (paths: Set<string>): boolean => paths.has(file.path) || paths.has(file.renamed_from ?? "");
    const from = theirs.filter(([, paths]) => isIn(paths)).map(([card]) => card);
    return from.length > 0 ? { ...file, from, own: isIn(own) } : file;
  });
}

async function diffBetween(store: Store, from: string, to: string): Promise<{ diff: string; truncated: boolean }> {
  const result = await store.git.within({ bytes: MAX_DIFF_BYTES }).attempt(...PLAIN_DIFF, from, to);
  if (result.code === TRUNCATED)
    return { diff: `${result.stdout}\n[Cut at ${formatBytes(MAX_DIFF_BYTES)}]\n`, truncated: true };
  if (result.code !== 0) throw store.git.failure(PLAIN_DIFF, result);
  return { diff: result.stdout, truncated: false };
}

/** Each entry is `added TAB removed TAB path NUL`; for a rename the path is empty, and both names follow. */
async function filesBetween(store: Store, from: string, to: string): Promise<Files> {
  const output = await store.git.run(...PLAIN_DIFF, "--numstat", "-z", from, to);
  const count = (text = "-"): number | null => (text === "-" ? null : Number(text));
  return [...output.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)].map(
    ([, added, removed, renamed, path = ""]) => ({
      path,
      renamed_from: renamed ?? null,
      added: count(added),
      removed: count(removed),
    }),
  );
}
