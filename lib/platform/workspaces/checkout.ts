import {
  appendFileSync,
  chmodSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
} from "node:fs";
import { cp } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type HeldFolder, holdFolder, OutOfBounds, readWithin } from "@/lib/platform/system/bounds";
import { errorCode, readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import { randomHex } from "@/lib/platform/system/random";
import { removeFolder } from "./folders";
import { Git, type GitUser } from "./git";
import { asPattern, type GitFolderPlan, giveTo, makeGitFolder, passTo } from "./git-folder";
import { copyLfs, lfsObjectsOf } from "./lfs";
import { copyObjects } from "./objects";
import type { Store } from "./store";
import { fillSubmodules, reattachSubmodules } from "./submodules";
import { copyListedFiles, fileStates, isCache, isClean, removeLocks } from "./working-files";

/** What a checkout held when a reviewing run began. */
export interface Loan {
  run: number;
  head: string;
  /** Null if HEAD was on no branch. */
  branch: string | null;
  /** A tree. */
  files: string;
  branches: Record<string, string>;
  stashes: number;
}

export const ALTERNATES_BYTES = 1024 * 1024;

/** What Muster knows of a checkout. It lies beside the folder, out of the way of `git clean`. */
interface Receipt {
  /** The commit that Muster started it at, from the target and the parents alone. */
  start?: string;
  /** The last hand-off of another host that it has gone on from. */
  taken?: string;
  /** The commit that it is being moved to, from a state with no uncommitted work. */
  movingTo?: string;
  setUp?: { command: string; state: "begun" | "failed" | "done"; wasClean: boolean; ignored: string[] };
  /** The ignored paths that are not the worker's own. */
  made?: string[];
  /** What its worker pushed to the target, as far as a person has been told. */
  pushed?: string[];
  /** The commits that its worker left on no branch, and has been told of. */
  abandoned?: string[];
  loan?: Loan;
}

/** A private clone for one card or one check. Git runs in it as the worker, who can write its config. */
export class Checkout {
  readonly git: Git;

  constructor(
    readonly store: Store,
    readonly path: string,
    private readonly plan: Omit<GitFolderPlan, "commit">,
  ) {
    this.git = gitIn(path, plan.user);
  }

  get branch(): string {
    return this.plan.branch;
  }

  get author(): string {
    return this.plan.author;
  }

  get exists(): boolean {
    return lstatSync(this.path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  }

  get receipt(): Receipt {
    return receiptOf(this.path);
  }

  note(change: Receipt): void {
    noteReceipt(this.path, change);
  }

  inGitDir(name: string): boolean {
    return existsSync(join(this.path, ".git", name));
  }

  /**
   * Makes the checkout at a commit, with that commit's files or else with those of an `earlier` folder. It is built
   * under another name, so that a folder at its path is always whole. Returns what the worker should know.
   */
  async create(commit: string, earlier?: string): Promise<string[]> {
    const draft = gitIn(`${this.path}.draft`, this.plan.user);
    await Promise.all([removeFolder(draft.cwd), removeFolder(this.path), removeFolder(`${this.path}.made`)]);
    mkdirSync(draft.cwd, { recursive: true });
    chmodSync(draft.cwd, 0o700);
    // A `.git` file leads back to the repository that the earlier folder belonged to.
    const isOwn = (path: string): boolean =>
      basename(path) !== ".git" || (dirname(path) !== earlier && lstatSync(path).isDirectory());
    const isCopied = (path: string): boolean => isOwn(path) && !lstatSync(path).isSocket() && !lstatSync(path).isFIFO();
    if (earlier) await cp(earlier, draft.cwd, { recursive: true, verbatimSymlinks: true, filter: isCopied });
    giveTo(this.plan.user, draft.cwd);
    await makeGitFolder(this.store, draft.cwd, { ...this.plan, commit });
    await draft.run("-c", "checkout.workers=0", "read-tree", "--reset", ...(earlier ? [] : ["-u"]), "HEAD");
    if (earlier) await reattachSubmodules(draft, this.store.place?.gitDir ?? null);
    const problems = await fillSubmodules(draft, this.store.place?.gitDir ?? null);
    const missing = await copyListedFiles(this.store, draft, this.path);
    renameSync(draft.cwd, this.path);
    return [...problems, ...missing.map((path) => `${path} is to be copied in, but this host's repository lacks it.`)];
  }

  /** Undoes what a killed git or a careless worker did to `.git`. The files stay. True if the history was lost. */
  async repair(lastKnown: string): Promise<boolean> {
    passTo(this.plan.user, this.path);
    const gitDir = join(this.path, ".git");
    const alternates = lstatSync(gitDir, { throwIfNoEntry: false })?.isDirectory() ? this.alternates() : null;
    const isOurs = alternates !== null;
    if (isOurs) {
      removeLocks(this.path);
      const objects = join(this.store.path, "objects");
      if (!alternates.includes(objects)) this.append("objects/info/alternates", `${objects}\n`);
    }
    if (isOurs && (await this.git.succeeds("rev-parse", "--verify", "HEAD^{tree}"))) {
      if (this.inGitDir("index") && (await this.git.succeeds("ls-files", "--", ".gitignore"))) return false;
      rmSync(join(gitDir, "index"), { force: true });
      await this.git.run("read-tree", "HEAD");
      return false;
    }
    if (lstatSync(gitDir, { throwIfNoEntry: false })) {
      mkdirSync(`${this.path}.lost`, { recursive: true, mode: 0o700 });
      renameSync(gitDir, join(`${this.path}.lost`, randomHex(4)));
    }
    await makeGitFolder(this.store, this.path, { ...this.plan, commit: lastKnown });
    await this.git.run("read-tree", "HEAD");
    await reattachSubmodules(this.git, this.store.place?.gitDir ?? null);
    return true;
  }

  /** Copies a commit into the store, with the LFS objects that it brings beyond `known`. Returns those that are nowhere. */
  async save(commit: string, known: string): Promise<string[]> {
    if (commit === known) return [];
    await copyObjects(this.git, this.store.git, [commit], { strict: true });
    const ids = await lfsObjectsOf(this.store.git, commit, [known]);
    return copyLfs(join(this.path, ".git", "lfs"), this.store.lfsFolder, ids, { root: this.path });
  }

  /** Marks a commit as one that is safe elsewhere, so that the checkout can be removed without it being lost. */
  async markKept(name: "start" | "frozen" | "target", commit: string): Promise<void> {
    await this.git.run("update-ref", `refs/muster/kept/${name}`, commit);
  }

  /** Moves the checkout forward. False if uncommitted work is in the way. */
  async advance(commit: string): Promise<boolean> {
    const wasClean = isClean(await fileStates(this.git));
    if (wasClean) this.note({ movingTo: commit });
    const hasMoved = await this.git.succeeds(...FAST_FORWARD, commit);
    if (hasMoved && wasClean) await fillSubmodules(this.git, this.store.place?.gitDir ?? null);
    this.note({ movingTo: undefined });
    return hasMoved;
  }

  /** Puts a checkout that has no uncommitted work at a commit. */
  async resetTo(commit: string): Promise<void> {
    this.note({ movingTo: commit });
    await this.git.run("reset", "--quiet", "--hard", commit);
    await fillSubmodules(this.git, this.store.place?.gitDir ?? null);
    this.note({ movingTo: undefined });
  }

  /** The files that a killed move left half written must not pass for the worker's. */
  async finishMove(): Promise<void> {
    const { movingTo } = this.receipt;
    if (movingTo === undefined) return;
    removeLocks(this.path);
    await this.resetTo(movingTo);
  }

  /** Puts tracked files back as the commit has them, and has git ignore the new ones, after a set-up command. */
  async disown(before: { untracked: string[]; ignored: string[] }, wasClean: boolean): Promise<void> {
    if (wasClean) await this.git.run("reset", "--quiet", "--hard");
    const { untracked } = await fileStates(this.git);
    this.append(
      "info/exclude",
      untracked
        .filter((path) => !before.untracked.includes(path))
        .map(asPattern)
        .join(""),
    );
    const made = (await fileStates(this.git)).ignored.filter((path) => !before.ignored.includes(path));
    this.note({ made: [...new Set([...(this.receipt.made ?? []), ...made])] });
  }

  /** Null unless it is a plain file of this checkout. */
  private alternates(): string | null {
    try {
      return readWithin({ root: this.path }, ".git/objects/info/alternates", ALTERNATES_BYTES).toString();
    } catch (error) {
      if (error instanceof OutOfBounds || ["ENOENT", "ENOTDIR", "ELOOP"].includes(errorCode(error) ?? "")) return null;
      throw error;
    }
  }

  private append(name: string, text: string): void {
    const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
    let folder: HeldFolder | undefined;
    let file: number | undefined;
    try {
      folder = holdFolder({ root: this.path }, join(".git", dirname(name)));
      file = openSync(join(folder.path, basename(name)), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK);
      appendFileSync(file, text);
    } finally {
      if (file !== undefined) closeSync(file);
      folder?.release();
    }
  }
}

/** A branch's mergeOptions could turn this into a squash, and autostash would move uncommitted work. */
export const FAST_FORWARD = [
  ...["merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash"],
  ...["--no-overwrite-ignore", "--no-verify-signatures"],
];

/** Git that never falls through to a repository further up, whatever has become of `.git`. */
export function gitIn(path: string, user: GitUser): Git {
  return new Git(path, user).with({ GIT_CEILING_DIRECTORIES: dirname(path) });
}

/** The ignored files that the worker made, and that no tool would make again. */
export function leftOut(path: string, ignored: string[], copied: string[]): string[] {
  const { made = [] } = receiptOf(path);
  const isCopied = (name: string): boolean =>
    copied.some((one) => name === one || name === `${one}/` || one.startsWith(name.replace(/[^/]$/, "$&/")));
  return ignored.filter((name) => !made.includes(name) && !isCopied(name) && !isCache(path, name));
}

export function noteReceipt(path: string, change: Receipt): void {
  writeAtomically(`${path}.made`, JSON.stringify({ ...receiptOf(path), ...change }));
}

export function receiptOf(path: string): Receipt {
  return JSON.parse(readIfPresent(`${path}.made`) ?? "{}") as Receipt;
}
