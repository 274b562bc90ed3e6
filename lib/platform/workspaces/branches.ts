// The only code that changes a person's refs or files.
import { lstatSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { clip } from "@/lib/model/format";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import { identify, isAlive, type ProcessIdentity } from "@/lib/platform/system/processes";
import { sha256 } from "@/lib/platform/system/random";
import { listFiles } from "./catch-up";
import { FAST_FORWARD } from "./checkout";
import { type Git, RepositoryProblem } from "./git";
import type { Place } from "./place";
import type { Store } from "./store";
import { fileStates } from "./working-files";

const LOOK_MS = 50;

/** A move of a branch that is checked out, written down so that one that is killed can be undone. */
interface Journal {
  folder: string;
  from: string;
  to: string;
  process?: ProcessIdentity;
}

/**
 * Lets a card's branch appear in the person's repository. A branch that is checked out there, or that holds commits of
 * theirs, stays as it is. Returns what there is to say about that.
 */
export async function showBranch(
  store: Store,
  branch: string,
  commit: string,
  known: string[],
): Promise<string | null> {
  const { place } = store;
  if (!place) return null;
  await store.giveToPlace(commit, known);
  const ref = `refs/heads/${branch}`;
  const tip = await place.git.commitAt(ref);
  if (tip !== null && tip !== commit) {
    const stays = `The branch ${branch} in ${place.git.cwd} was not moved to ${commit.slice(0, 12)}`;
    if ((await place.checkoutOf(branch)) || place.isRebasing(branch)) return `${stays}, because it is checked out.`;
    if (await isDefault(place, branch)) return `${stays}, because only a landing moves a default branch.`;
    if (tip !== (await store.recall("shown", branch)) && !(await place.git.contains(commit, tip)))
      return `${stays}, because it has commits that the card lacks.`;
  }
  await place.git.run("update-ref", "-m", "Muster: hand-off", ref, commit, tip ?? "");
  await store.remember("shown", branch, commit);
  return null;
}

/** A card may name such a branch as its own while another is checked out, and so is its target. */
async function isDefault({ git }: Place, branch: string): Promise<boolean> {
  if (branch.startsWith("wt/")) return false;
  const defaults = await git.lines("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD");
  return ["main", "master", ...defaults].includes(branch);
}

/** Deletes a card's branch from the person's repository, if it is as Muster left it and the target holds it. */
export async function dropBranch(store: Store, branch: string, target: string): Promise<void> {
  const { place } = store;
  const shown = await store.recall("shown", branch);
  if (!place || shown === null || (await place.checkoutOf(branch))) return;
  if (await place.git.contains(`refs/heads/${target}`, shown))
    await place.git.attempt("update-ref", "-d", `refs/heads/${branch}`, shown);
}

/** Moves a person's branch forward, with its files if it is checked out. False if it is no longer at `from`. */
export async function moveBranch(
  store: Store,
  place: Place,
  branch: string,
  from: string | null,
  to: string,
): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  await store.giveToPlace(to, from === null ? [] : [from]);
  if (place.isRebasing(branch))
    throw new RepositoryProblem(`${branch} is being rebased in ${place.git.cwd}. Finish that first.`);
  const folder = from === null ? null : await place.checkoutOf(branch);
  if (folder === null || from === null) {
    const moving = ["update-ref", "-m", "Muster: landing", ref, to, from ?? ""];
    const result = await place.git.attempt(...moving);
    if (result.code === 0) return true;
    if ((await place.git.commitAt(ref)) !== from) return false;
    throw new RepositoryProblem(place.git.failure(moving, result).message);
  }
  const git = place.git.at(folder);
  const inTheWay = await dirtyAmong(git, await pathsBetween(git, from, to));
  if ((await git.answer("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")) !== `${from}\n${ref}`) return false;
  if (inTheWay.length > 0) {
    throw new RepositoryProblem(
      `Uncommitted work in ${folder} is in the way: ${listFiles(inTheWay)}. Commit it or put it aside.`,
    );
  }
  const journal: Journal = { folder, from, to };
  const file = journalOf(store, branch);
  writeAtomically(file, JSON.stringify(journal));
  const { child, ended } = git.start(...FAST_FORWARD, to);
  child.stdout.resume();
  child.stdin.end();
  if (child.pid !== undefined) writeAtomically(file, JSON.stringify({ ...journal, process: identify(child.pid) }));
  const { code, stderr, killedBy, unlaunched } = await ended;
  // A git that ended by itself has removed its locks, so any that are left are someone else's.
  if (code !== 0) await undoMove(git, branch, journal, child.signalCode || killedBy ? file : null);
  rmSync(file);
  if (await git.contains(ref, to)) return true;
  if ((await git.commitAt(ref)) !== from) return false;
  if (killedBy || unlaunched) throw git.failure(FAST_FORWARD, { stderr, killedBy, unlaunched });
  throw new RepositoryProblem(`The checkout at ${folder} is in the way. git says: ${clip(stderr.trim(), 1000)}`);
}

/** After a crash: waits for a move that is still going on, or undoes one that was killed. */
export async function recoverMove(store: Store, branch: string): Promise<void> {
  const file = journalOf(store, branch);
  const text = readIfPresent(file);
  if (text === null || !store.place) return;
  const journal = JSON.parse(text) as Journal;
  while (journal.process && isAlive(journal.process)) await sleep(LOOK_MS);
  await undoMove(store.place.git.at(journal.folder), branch, journal, file);
  rmSync(file);
}

/** Puts back the files that a move had written, and spares any that the person has changed since. */
async function undoMove(git: Git, branch: string, { from, to }: Journal, killedSince: string | null): Promise<void> {
  const ref = `refs/heads/${branch}`;
  if (killedSince !== null) await removeOwnLocks(git, ref, lstatSync(killedSince).mtimeMs);
  if ((await git.answer("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")) !== `${from}\n${ref}`) return;
  const paths = await pathsBetween(git, from, to);
  const written: string[] = [];
  for (const path of (await dirtyAmong(git, paths)).filter((one) => paths.includes(one))) {
    const file = lstatSync(join(git.cwd, path), { throwIfNoEntry: false });
    const isTheirs =
      file?.isFile() &&
      file.size > 0 &&
      (await git.answer("hash-object", "--", path)) !== (await git.answer("rev-parse", `${to}:${path}`));
    if (!isTheirs) written.push(path);
  }
  if (written.length === 0) return;
  const literal = git.with({ GIT_LITERAL_PATHSPECS: "1" });
  await literal.feed(written.join("\0"), "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul");
  const tracked = new Set(await git.lines("ls-files", "-z"));
  for (const path of written) {
    if (!lstatSync(join(git.cwd, path), { throwIfNoEntry: false })?.isDirectory())
      rmSync(join(git.cwd, path), { force: true });
  }
  await git.feed(
    written.filter((path) => tracked.has(path)).join("\0"),
    "checkout-index",
    "--force",
    "--index",
    "-z",
    "--stdin",
  );
}

/** Git takes its locks as it starts and as it ends, so one that is older than the journal is not its own. */
async function removeOwnLocks(git: Git, ref: string, sinceMs: number): Promise<void> {
  const names = ["index", "HEAD", "ORIG_HEAD", ref].flatMap((name) => ["--git-path", `${name}.lock`]);
  for (const path of (await git.answer("rev-parse", ...names))?.split("\n") ?? []) {
    const lock = lstatSync(resolve(git.cwd, path), { throwIfNoEntry: false });
    if (lock && lock.mtimeMs >= sinceMs - 1000) rmSync(resolve(git.cwd, path));
  }
}

function pathsBetween(git: Git, from: string, to: string): Promise<string[]> {
  return git.lines("diff", "--name-only", "--no-renames", "--ignore-submodules=all", "-z", from, to);
}

/** The changed, untracked or ignored files that stand where these paths are to be written. */
async function dirtyAmong(git: Git, paths: string[]): Promise<string[]> {
  const { changed, untracked, ignored } = await fileStates(git, "all");
  const upwards = (path: string): string[] => path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
  const [wanted, above] = [new Set(paths), new Set(paths.flatMap(upwards))];
  const entries = [...changed, ...untracked, ...ignored];
  const files = entries.filter(
    (entry) => !entry.endsWith("/") && (above.has(entry) || upwards(entry).some((up) => wanted.has(up))),
  );
  // Git lists an ignored folder, and not the files in it.
  const folders = entries.filter((entry) => entry.endsWith("/"));
  const isHidden = (path: string): boolean => folders.some((folder) => `${path}/`.startsWith(folder));
  const hidden = paths.filter((path) => isHidden(path) && lstatSync(join(git.cwd, path), { throwIfNoEntry: false }));
  const tracked = hidden.length > 0 ? new Set(await git.lines("ls-files", "-z")) : new Set();
  return [...new Set([...files, ...hidden.filter((path) => !tracked.has(path))])];
}

function journalOf(store: Store, branch: string): string {
  return join(store.path, `moving-${sha256(branch).slice(0, 16)}.json`);
}
