import { execFileSync } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Confiner } from "@/lib/platform/confinement";
import type { Environment } from "@/lib/platform/system/environment";
import { namesIn, readIfPresent } from "@/lib/platform/system/files";
import { Git, type GitUser, RepositoryProblem } from "./git";

export interface GitHost {
  env: Environment;
  confiner: Confiner;
}

/** A person's own repository. Muster adds objects and cards' branches to it, and changes nothing else until a landing. */
export class Place {
  private constructor(
    readonly git: Git,
    /** The folder that all its worktrees share. */
    readonly gitDir: string,
    readonly isBare: boolean,
  ) {}

  static async open(path: string, host: GitHost): Promise<Place> {
    let place: Place | undefined;
    const git = new Git(
      path,
      keptFromData(ownerOf(path, host.env), host, () => place?.folders ?? []),
    );
    const found = await git.attempt("rev-parse", "--path-format=absolute", "--git-common-dir", "--is-inside-work-tree");
    if (found.code !== 0) throw new RepositoryProblem(`${path} is not a git repository. ${found.stderr.trim()}`);
    const [common = "", isInside] = found.stdout.split("\n");
    const gitDir = realpathSync(common);
    const isBare = isInside !== "true";
    place = new Place(git.at(isBare ? gitDir : await git.run("rev-parse", "--show-toplevel")), gitDir, isBare);
    return place;
  }

  /** Null with a detached HEAD. */
  async currentBranch(): Promise<string | null> {
    return (await this.git.answer("symbolic-ref", "--quiet", "HEAD"))?.replace(/^refs\/heads\//, "") ?? null;
  }

  /** The folder in which a branch is checked out, if any. */
  async checkoutOf(branch: string): Promise<string | null> {
    const entries = (await this.git.run("worktree", "list", "--porcelain", "-z")).split("\0\0");
    const fields = entries.map((entry) => entry.split("\0")).find((one) => one.includes(`branch refs/heads/${branch}`));
    const folder = fields?.[0]?.slice("worktree ".length);
    return folder !== undefined && existsSync(folder) ? folder : null;
  }

  /** Every folder of the repository: its own, its git folder, and those of its other worktrees. */
  get folders(): string[] {
    const linked = join(this.gitDir, "worktrees");
    const others = namesIn(linked).flatMap((name) => {
      const link = readIfPresent(join(linked, name, "gitdir"))?.trim();
      return link ? dirname(resolve(linked, name, link)) : [];
    });
    return [this.git.cwd, this.gitDir, ...(basename(this.gitDir) === ".git" ? [dirname(this.gitDir)] : []), ...others];
  }

  /** During a rebase no folder has the branch checked out, but the rebase will set it when it ends. */
  isRebasing(branch: string): boolean {
    const linked = join(this.gitDir, "worktrees");
    return [this.gitDir, ...namesIn(linked).map((name) => join(linked, name))]
      .flatMap((folder) => ["rebase-merge", "rebase-apply"].map((kind) => join(folder, kind, "head-name")))
      .some((file) => readIfPresent(file)?.trim() === `refs/heads/${branch}`);
  }

  /** What git is configured with here, beyond what it is configured with everywhere. */
  async ownConfig(): Promise<[key: string, value: string][]> {
    const list = ["config", "--list", "--show-scope", "-z"];
    const [here, anywhere] = await Promise.all([this.git.run(...list), this.git.at("/").run(...list)]);
    const entries = (text: string): string[] => text.match(/[^\0]*\0[^\0]*\0/g) ?? [];
    const shared = new Set(entries(anywhere));
    return entries(here)
      .filter((entry) => !shared.has(entry))
      .map((entry) => {
        const [key = "", ...lines] = (entry.split("\0")[1] ?? "").split("\n");
        const value = lines.length === 0 ? "true" : lines.join("\n");
        return [key, /^remote\..*\.(push)?url$/.test(key) ? this.absolute(value) : value];
      });
  }

  /** A remote may be a path, relative to the repository. */
  absolute(url: string): string {
    return /^[^/]+:/.test(url) || url.startsWith("~") ? url : resolve(this.git.cwd, url);
  }
}

/** Root works in a repository as its owner, so that what it writes is theirs and their config runs nothing as root. */
export function ownerOf(path: string, env: Environment): GitUser {
  const owner = process.getuid?.() === 0 ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!owner || owner.uid === 0) return { env };
  const lookUp = `name=$(id -nu ${owner.uid} 2>/dev/null) && eval echo "~$name" || true`;
  const home = execFileSync("/bin/sh", ["-c", lookUp], { encoding: "utf8" }).trim();
  return { env: { PATH: env.PATH, HOME: home || "/" }, uid: owner.uid, gid: owner.gid };
}

/** Confines the git commands that can run a program, unless they run as another user, who cannot reach the data anyway. */
export function keptFromData(user: GitUser, { confiner }: GitHost, folders: () => string[]): GitUser {
  if (user.uid !== undefined) return user;
  const { launcher, env } = confiner.forRepository(folders);
  return { env: { ...user.env, ...env }, launcher, trustsFiles: true };
}
