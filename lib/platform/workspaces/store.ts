import { appendFileSync, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isUrl } from "@/lib/model/repositories";
import type { RepositoryBrief } from "@/lib/model/views/git-work";
import { namesIn, readIfPresent } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { randomHex } from "@/lib/platform/system/random";
import { Git, RepositoryProblem } from "./git";
import { copyLfs, giveLfsObject, lfsFolderOf, lfsObjectsOf, lfsPath } from "./lfs";
import { copyObjects, recentTips } from "./objects";
import { type GitHost, keptFromData, Place } from "./place";

/** Each pack has two or three files, and many packs slow every lookup. */
const MOST_PACK_FILES = 120;

export interface MergedTree {
  tree: string;
  /** If there are any, the tree holds their conflict markers. */
  conflicts: string[];
}

type Shelf = "branches" | "heard" | "cards" | "shown" | "sending";

const turns = new Map<string, Promise<unknown>>();

/**
 * Muster's own copy of a repository on one host. Checkouts borrow its objects and no worker writes to it. Nothing is
 * ever pruned from it, so a commit that it has is whole, and stays.
 */
export class Store {
  /** Objects that it is known to have, about which git need not be asked again. */
  private readonly present = new Set<string>();

  private constructor(
    readonly git: Git,
    readonly brief: RepositoryBrief,
    /** Null where the store is a clone of a URL, or is filled from the home. */
    readonly place: Place | null,
  ) {}

  static async open(host: GitHost & { home: Home }, brief: RepositoryBrief): Promise<Store> {
    const { home } = host;
    const { location } = brief;
    const place = location === null || isUrl(location) ? null : await Place.open(location, host);
    const path = join(home.stores, `${brief.key}.git`);
    const store = new Store(
      new Git(
        path,
        keptFromData({ env: host.env }, host, () => []),
      ),
      brief,
      place,
    );
    await store.inTurn(async () => {
      if (!existsSync(path)) await store.create(home);
      if (location !== null && !place) await store.git.run("config", "remote.origin.url", location);
      if (namesIn(join(path, "objects", "pack")).length > MOST_PACK_FILES)
        await store.git.attempt("repack", "-d", "--quiet", "--geometric=2", "--no-write-bitmap-index");
    });
    return store;
  }

  get path(): string {
    return this.git.cwd;
  }

  get lfsFolder(): string {
    return join(this.path, "lfs");
  }

  /** Where git has the person's remotes, credentials and signing key. */
  get own(): Git {
    return this.place?.git ?? this.git;
  }

  async has(commit: string): Promise<boolean> {
    return (await this.lacking([commit])).length === 0;
  }

  recall(shelf: Shelf, name: string): Promise<string | null> {
    return this.git.commitAt(refOn(shelf, name));
  }

  /** Null forgets it. Returns the ref. */
  remember(shelf: Shelf, name: string, commit: string | null): Promise<string> {
    const ref = refOn(shelf, name);
    return this.inTurn(async () => {
      if (commit !== null && readIfPresent(join(this.path, ref)) === `${commit}\n`) return ref;
      // Changes to refs take turns, so a lock can only have been left by a git that was killed.
      rmSync(join(this.path, `${ref}.lock`), { force: true });
      await this.git.run("update-ref", ...(commit === null ? ["-d", ref] : [ref, commit]));
      return ref;
    });
  }

  haves(): Promise<string[]> {
    return recentTips(this.git);
  }

  /** Takes those of these objects that the person's repository has. */
  async takeFromPlace(objects: string[]): Promise<void> {
    const { place } = this;
    const wanted = place ? await this.lacking(objects) : [];
    if (!place || wanted.length === 0) return;
    const copy = async (): Promise<void> => copyObjects(place.git, this.git, await place.git.having(wanted));
    await this.inTurn(() => this.deepen(shallowEnds(place.gitDir), copy));
  }

  /** Runs a copy from a shallow clone, and notes where the history that it brought ends. */
  async deepen(ends: string[], copy: () => Promise<unknown>): Promise<void> {
    const had = new Set(await this.git.having(ends));
    await copy();
    const added = await this.git.having(ends.filter((end) => !had.has(end)));
    if (added.length > 0) appendFileSync(join(this.path, "shallow"), `${added.join("\n")}\n`);
  }

  /** Gets the LFS objects of a commit's files from the person's repository, or else from its remote. */
  async fillLfs(commit: string, remote: string | null): Promise<void> {
    const ids = await lfsObjectsOf(this.git, commit, null);
    if (ids.length === 0) return;
    const source = this.place ? await lfsFolderOf(this.place.git, this.place.gitDir) : this.lfsFolder;
    if ((await copyLfs(source, this.lfsFolder, ids)).length === 0 || remote === null) return;
    if (this.place) await copyObjects(this.git, this.place.git, [commit]);
    await this.own.attempt("lfs", "fetch", remote, commit);
    await copyLfs(source, this.lfsFolder, ids);
  }

  /** Gives the person's repository a commit, with the LFS objects that it brings beyond `known`. No ref changes. */
  async giveToPlace(commit: string, known: string[]): Promise<void> {
    const { place } = this;
    if (!place) return;
    await copyObjects(this.git, place.git, [commit]);
    for (const id of await lfsObjectsOf(this.git, commit, known)) {
      const theirs = lfsPath(await lfsFolderOf(place.git, place.gitDir), id);
      const ours = lfsPath(this.lfsFolder, id);
      if (!existsSync(theirs) && existsSync(ours)) await giveLfsObject(place.git, ours);
    }
  }

  async mergeTree(onto: string, commit: string): Promise<MergedTree> {
    const merging = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", onto, commit];
    // A bare repository has no files to read merge attributes from. Git 2.40 and later can take them from a commit.
    const result = await this.git.with({ GIT_ATTR_SOURCE: onto }).attempt(...merging);
    const [tree, ...conflicts] = result.stdout.split("\0").filter(Boolean);
    if (tree && result.code === 0) return { tree, conflicts: [] };
    if (tree && result.code === 1) return { tree, conflicts: conflicts.length > 0 ? conflicts : ["."] };
    if (/^usage:/m.test(result.stderr)) throw new RepositoryProblem("Muster needs git 2.38 or later.");
    throw this.git.failure(merging, result);
  }

  /** A commit that holds both, which is one of the two if it can be. Otherwise the files that conflict. */
  async merge(onto: string, commit: string, author: string, message: string): Promise<string | string[]> {
    if (await this.git.contains(onto, commit)) return onto;
    if (await this.git.contains(commit, onto)) return commit;
    const { tree, conflicts } = await this.mergeTree(onto, commit);
    return conflicts.length > 0 ? conflicts : this.commit(tree, [onto, commit], author, message);
  }

  /** A commit as the person's git would make it: under their name as its committer, and signed if they sign. */
  async commit(tree: string, parents: string[], author: string, message: string): Promise<string> {
    const [signs, name, email] = await Promise.all([
      this.own.answer("config", "--type=bool", "commit.gpgSign"),
      this.own.answer("config", "user.name"),
      this.own.answer("config", "user.email"),
    ]);
    const named = (git: Git): Git =>
      name && email ? git.by(author).with({ GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email }) : git.as(author);
    const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
    const plain = await named(this.git).feed(`${message}\n`, ...args);
    if (signs !== "true") return plain;
    await copyObjects(this.git, this.own, [plain]);
    const signed = await named(this.own.within({ seconds: 120 }))
      .feed(`${message}\n`, ...args, "--gpg-sign")
      .catch((error: Error) => {
        throw new RepositoryProblem(`The repository asks for signed commits, and signing failed. ${error.message}`);
      });
    await this.takeFromPlace([signed]);
    return signed;
  }

  /** A commit that serves only to compare trees, and goes into no history. */
  scratchCommit(tree: string, parents: string[]): Promise<string> {
    return this.git
      .as("Muster")
      .run("commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent]), "-m", "Scratch");
  }

  private async lacking(objects: string[]): Promise<string[]> {
    const unknown = (): string[] => objects.filter((object) => !this.present.has(object));
    for (const object of await this.git.having(unknown())) this.present.add(object);
    return unknown();
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = (turns.get(this.path) ?? Promise.resolve()).then(work);
    turns.set(
      this.path,
      result.catch(() => {}),
    );
    return result;
  }

  private async create(home: Home): Promise<void> {
    home.createWorkFolders();
    const draft = `${this.path}.${randomHex(6)}`;
    const format = (await this.place?.git.run("rev-parse", "--show-object-format")) ?? "sha1";
    await initRepository(this.git, draft, "--bare", `--object-format=${format}`);
    if (existsSync(this.path)) rmSync(draft, { recursive: true });
    else renameSync(draft, this.path);
  }
}

/** Muster reads and writes some of these repositories' files itself, so their refs are always files. */
export async function initRepository(git: Git, path: string, ...options: string[]): Promise<void> {
  await git
    .at("/")
    .with({ GIT_DEFAULT_REF_FORMAT: "files" })
    .run("init", "--quiet", "--template=", ...options, path);
}

/** The commits at which a shallow clone's history ends. */
function shallowEnds(gitDir: string): string[] {
  return readIfPresent(join(gitDir, "shallow"))?.match(/[0-9a-f]{40,64}/g) ?? [];
}

/** The name is encoded, so that `fix` and `fix/a` can both be kept. */
function refOn(shelf: Shelf, name: string): string {
  return `refs/muster/${shelf}/${name.replaceAll("%", "%25").replaceAll("/", "%2F")}`;
}
