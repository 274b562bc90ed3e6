import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { clip } from "@/lib/model/format";
import { withoutCredentials } from "@/lib/model/repositories";
import { LAUNCH_TRIES, type Launcher, readLaunch, signalBehind } from "@/lib/platform/confinement";
import { errorCode } from "@/lib/platform/system/files";
import { noteShortage, requireDescriptors } from "@/lib/platform/system/shortage";

/** The user that git runs as. Whoever can write a repository's config can make git run a program as this user. */
export interface GitUser {
  env: Record<string, string | undefined>;
  uid?: number;
  gid?: number;
  /** Set wherever a worker could have written the config. */
  launcher?: Launcher;
  /** No card works in this repository, so commands that run no other program need no launcher. */
  trustsFiles?: boolean;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
  /** The signal, if one that Muster did not send has ended it. */
  killedBy?: string;
  /** Why its sandbox did not start, in which case git never ran. */
  unlaunched?: string;
}

/** The cause lies with a repository or its host, and not with a card's work. Trying again would not help. */
export class RepositoryProblem extends Error {}

/** Something outside Muster killed git, so its failure answers no question. */
export class GitKilled extends Error {}

const TRIES_WHEN_KILLED = 3;

/** Begins work again whose git was killed. The work must clear up after its own earlier try. */
export async function againIfKilled<Value>(work: () => Promise<Value>): Promise<Value> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof GitKilled) || tries === TRIES_WHEN_KILLED) throw error;
    }
  }
}

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "submodule.recurse=false",
  "safe.bareRepository=all",
  // Objects then arrive as one pack, so a commit is never there without its files.
  "fetch.unpackLimit=1",
];
const ALWAYS = { LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", GIT_NO_REPLACE_OBJECTS: "1", GIT_OPTIONAL_LOCKS: "0" };
/** These would point git at another repository than the one that is asked for. */
const REDIRECTS = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE)$/;
/** With hooks, traces and the fetching of missing objects off, no setting makes these commands run a program. */
const INERT =
  /^(rev-parse|merge-base|for-each-ref|update-ref|symbolic-ref|config|init|index-pack|cat-file --batch-check=.*)$/;
const STAY_INERT = { GIT_ALLOW_PROTOCOL: "none", GIT_TRACE2: "0", GIT_TRACE2_EVENT: "0", GIT_TRACE2_PERF: "0" };
const EMAIL = "muster@localhost";
const LIMITS = { seconds: 3600, bytes: 400 * 1024 * 1024 };
/** The code of a result whose output was cut at the limit. */
export const TRUNCATED = -1;

export interface Started {
  child: ChildProcessWithoutNullStreams;
  ended: Promise<Omit<GitResult, "stdout">>;
}

export class Git {
  constructor(
    readonly cwd: string,
    readonly user: GitUser,
    private readonly limits = LIMITS,
  ) {}

  at(cwd: string): Git {
    return new Git(cwd, this.user, this.limits);
  }

  with(env: GitUser["env"]): Git {
    return new Git(this.cwd, { ...this.user, env: { ...this.user.env, ...env } }, this.limits);
  }

  within(limits: Partial<typeof LIMITS>): Git {
    return new Git(this.cwd, this.user, { ...this.limits, ...limits });
  }

  /** Returns a Git whose commits bear this name. */
  as(name: string): Git {
    return this.by(name).with({ GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: EMAIL });
  }

  /** The same, but the committer stays whoever git is configured for. */
  by(name: string): Git {
    return this.with({ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: EMAIL });
  }

  /** Resolves with the output less its last newline, or rejects with git's own words. */
  run(...args: string[]): Promise<string> {
    return this.feed("", ...args);
  }

  async feed(input: string, ...args: string[]): Promise<string> {
    const result = await this.collect(args, input);
    if (result.code !== 0) throw this.failure(args, result);
    return result.stdout.replace(/\n$/, "");
  }

  async lines(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split(args.includes("-z") ? "\0" : "\n").filter(Boolean);
  }

  async succeeds(...args: string[]): Promise<boolean> {
    return (await this.attempt(...args)).code === 0;
  }

  /** The output, or null if git fails. */
  async answer(...args: string[]): Promise<string | null> {
    const { code, stdout } = await this.attempt(...args);
    return code === 0 ? stdout.replace(/\n$/, "") : null;
  }

  commitAt(ref: string): Promise<string | null> {
    return this.answer("rev-parse", "--verify", "--quiet", `${ref}^{commit}`);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return commit === ancestor || this.succeeds("merge-base", "--is-ancestor", ancestor, commit);
  }

  /** Those of these objects that the repository has. */
  async having(objects: string[]): Promise<string[]> {
    if (objects.length === 0) return [];
    const found = await this.feed(`${objects.join("\n")}\n`, "cat-file", "--batch-check=%(objectname)");
    return found.split("\n").filter((line) => !line.includes(" "));
  }

  attempt(...args: string[]): Promise<GitResult> {
    return this.collect(args, "");
  }

  /**
   * Git gets a session of its own. It then has no terminal to ask for a password on, and Ctrl-C cannot stop it halfway
   * through someone's files.
   */
  start(...args: string[]): Started {
    const { uid, gid, trustsFiles } = this.user;
    const isInert = trustsFiles && [args[0], args.join(" ")].some((verb = "") => INERT.test(verb));
    const launcher = isInert ? undefined : this.user.launcher;
    const given = Object.entries(this.user.env).filter(([name]) => !REDIRECTS.test(name));
    const env = { ...Object.fromEntries(given), ...ALWAYS, ...(isInert && STAY_INERT) } as unknown as NodeJS.ProcessEnv;
    const all = ["-C", this.cwd, ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
    requireDescriptors();
    const [program = "git", ...rest] = launcher?.(["git", ...all]) ?? ["git", ...all];
    const child = spawn(program, rest, { env, uid, gid, cwd: "/", detached: true });
    const ended = new Promise<Omit<GitResult, "stdout">>((resolve, reject) => {
      let stderr = "";
      const timer = setTimeout(() => {
        stderr += `\nIt did not finish in ${this.limits.seconds} s.`;
        stop(child);
      }, this.limits.seconds * 1000);
      child.once("error", (error) => {
        clearTimeout(timer);
        noteShortage(error);
        reject(errorCode(error) === "ENOENT" ? new RepositoryProblem("git is not installed") : error);
      });
      child.stdin?.on("error", () => {});
      child.stderr?.setEncoding("utf8").on("data", (text: string) => {
        stderr = (stderr + text).slice(-100_000);
      });
      child.once("close", (code, signal) => {
        clearTimeout(timer);
        const killedBy = (!stopped.has(child) && (signal ?? (launcher && signalBehind(code)))) || undefined;
        const said = readLaunch(stderr);
        const unlaunched = (launcher && code !== 0 && said.failure) || undefined;
        resolve({ code: code ?? 128, stderr: withoutCredentials(said.stderr), killedBy, unlaunched });
      });
    });
    return { child, ended };
  }

  failure(
    args: string[],
    { stderr, stdout = "", killedBy, unlaunched }: Partial<GitResult> & { stderr: string },
  ): Error {
    const verb = args.find((arg) => !/^-|=/.test(arg));
    if (unlaunched) return new GitKilled(`git ${verb} could not be confined in ${this.cwd}: ${unlaunched}`);
    if (killedBy) return new GitKilled(`git ${verb} was killed by ${killedBy} in ${this.cwd}.`);
    const error = new Error(`git ${verb} failed in ${this.cwd}: ${clip((stderr || stdout).trim(), 1000)}`);
    return /No space left on device/.test(stderr) ? Object.assign(error, { code: "ENOSPC" }) : error;
  }

  private async collect(args: string[], input: string, tries = 1): Promise<GitResult> {
    const { child, ended } = this.start(...args);
    const chunks: Buffer[] = [];
    let size = 0;
    child.stdout?.on("data", (chunk: Buffer) => {
      if (size > this.limits.bytes) return;
      chunks.push(chunk);
      size += chunk.length;
      if (size > this.limits.bytes) stop(child);
    });
    child.stdin?.end(input);
    const { code, stderr, killedBy, unlaunched } = await ended;
    if (unlaunched && tries < LAUNCH_TRIES) return this.collect(args, input, tries + 1);
    if (killedBy || unlaunched) throw this.failure(args, { stderr, killedBy, unlaunched });
    const stdout = Buffer.concat(chunks).toString("utf8", 0, this.limits.bytes);
    return { code: size > this.limits.bytes ? TRUNCATED : code, stdout, stderr };
  }
}

const stopped = new WeakSet<ChildProcessWithoutNullStreams>();

/** Ends git together with what it started, such as ssh. The group is its own for as long as it has not been reaped. */
function stop(child: ChildProcessWithoutNullStreams): void {
  stopped.add(child);
  if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
  else for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
}
