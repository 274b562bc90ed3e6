import { formatBytes } from "@/lib/model/format";
import type { ChangesView } from "@/lib/model/views/history";
import { type Git, MAX_OUTPUT_BYTES, TRUNCATED } from "./git";

const MAX_FILES = 2000;
const PLAIN_DIFF = [
  "diff",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--find-renames",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

export interface FrozenChanges extends Omit<ChangesView, "diff_id" | "since"> {
  diff: string;
  since: { commit: string; diff: string } | null;
}

/** Commits whatever the worker left, so that what is reviewed and what children start from are one commit. */
export async function freezeChanges(
  git: Git,
  base: string,
  message: string,
  reviewed: string | null = null,
): Promise<FrozenChanges> {
  if ((await git.run("ls-files", "--unmerged")) !== "") throw new Error("it has a merge with unresolved conflicts");
  await git.run("add", "--all");
  if (!(await git.succeeds("diff", "--cached", "--quiet")))
    await git.run("commit", "--no-verify", "--message", message);
  const commit = await git.run("rev-parse", "HEAD");
  const files = parseCounts(await git.run(...PLAIN_DIFF, "--numstat", "-z", base, commit));
  const diff = await git.attempt(...PLAIN_DIFF, base, commit);
  if (diff.code !== 0 && diff.code !== TRUNCATED) throw new Error(diff.stderr.trim());
  // A commit that has since been rewritten and pruned leaves only the whole diff to show.
  const since = reviewed === null ? null : await git.attempt(...PLAIN_DIFF, reviewed, commit);
  return {
    since: reviewed !== null && since?.code === 0 ? { commit: reviewed, diff: since.stdout } : null,
    branch: await git.run("rev-parse", "--abbrev-ref", "HEAD"),
    base,
    commit,
    file_count: files.length,
    files: files.slice(0, MAX_FILES),
    truncated: diff.code === TRUNCATED,
    diff: diff.code === TRUNCATED ? `${diff.stdout}\n[Cut at ${formatBytes(MAX_OUTPUT_BYTES)}]\n` : diff.stdout,
  };
}

/** Each entry is `added TAB removed TAB path NUL`; for a rename the path is empty, and both names follow. */
function parseCounts(output: string): ChangesView["files"] {
  const count = (text = "-"): number | null => (text === "-" ? null : Number(text));
  return [...output.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)].map(
    ([, added, removed, from, path = ""]) => ({
      path,
      renamed_from: from ?? null,
      added: count(added),
      removed: count(removed),
    }),
  );
}
