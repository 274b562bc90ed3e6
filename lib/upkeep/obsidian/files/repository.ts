import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, Refusal } from "@/lib/model/errors";
import type { Clock } from "@/lib/platform/system/clock";
import type { Environment } from "@/lib/platform/system/environment";
import { namesIn } from "@/lib/platform/system/files";
import { Latch } from "@/lib/platform/system/latch";
import { Git, lfsFolderOf, remoteOf } from "@/lib/platform/workspaces";

const CONTENDED = /\.lock': File exists|cannot lock ref|failed to update ref|non-fast-forward/;
const TRIES = 8;
const PAUSE_MS = 500;

/** Two boards' jobs fall due together, and Obsidian's git plugin works in the same repository. */
export async function whenFree<T>(clock: Clock, step: () => Promise<T>): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      return await step();
    } catch (error) {
      if (tried === TRIES || !CONTENDED.test(messageOf(error))) throw error;
      await new Latch(clock).wait(PAUSE_MS * (0.5 + Math.random()));
    }
  }
}

export async function openRepository(folder: string, env: Environment): Promise<Git> {
  const here = new Git(folder, { env: { ...env, GIT_LITERAL_PATHSPECS: "1" } });
  const top = await here.attempt("rev-parse", "--show-toplevel");
  if (top.code !== 0) throw new Refusal("invalid", `Nothing can be committed in ${folder}. ${top.stderr.trim()}`);
  const git = here.at(top.stdout.replace(/\n$/, ""));
  return (await git.succeeds("config", "user.email")) ? git : git.as("Muster");
}

/** Commits these files alone, whatever else is changed or staged. Null if they are as committed. */
export async function commitFiles(git: Git, paths: readonly string[], message: string): Promise<string | null> {
  const ours = new Set(paths);
  const status = await git.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all");
  const changed = status
    .split("\0")
    .map((entry) => join(git.cwd, entry.slice("XY ".length)))
    .filter((path) => ours.has(path));
  if (changed.length === 0) {
    const [board = ""] = paths;
    if (await git.succeeds("ls-files", "--error-unmatch", "--", board)) return null;
    throw new Refusal("invalid", `git ignores ${board}, so it cannot be committed.`);
  }
  // There can be more notes than a command line holds.
  const folder = mkdtempSync(join(tmpdir(), "muster-vault-"));
  try {
    writeFileSync(join(folder, "paths"), changed.join("\0"));
    const only = [`--pathspec-from-file=${join(folder, "paths")}`, "--pathspec-file-nul"];
    await git.run("add", ...only);
    await git.run("commit", "--quiet", "--message", message, ...only);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return git.run("rev-parse", "HEAD");
}

/** Also makes up for a push that failed earlier. It never forces, and never pulls into someone's vault. */
export async function pushIfAhead(git: Git): Promise<boolean> {
  const ahead = await git.attempt("rev-list", "--count", "@{upstream}..HEAD");
  if (ahead.code === 0 && Number(ahead.stdout) === 0) return false;
  for (const step of [...(await lfsPush(git)), ["push", "--quiet"]]) {
    const { code, stderr } = await git.attempt(...step);
    if (code !== 0)
      throw new Refusal("conflict", `The file is written and committed, but not pushed. ${stderr.trim()}`);
  }
  return true;
}

/** Git LFS would do this from a hook, and Muster runs none. */
async function lfsPush(git: Git): Promise<string[][]> {
  const branch = await git.answer("symbolic-ref", "--quiet", "HEAD");
  if (branch === null) return [];
  const gitDir = await git.run("rev-parse", "--path-format=absolute", "--git-common-dir");
  if (namesIn(join(await lfsFolderOf(git, gitDir), "objects")).length === 0) return [];
  const remote = (await git.run("for-each-ref", "--format=%(push:remotename)", branch)) || (await remoteOf(git, null));
  return remote ? [["lfs", "push", remote, branch]] : [];
}
