import { execFile } from "node:child_process";
import { clip } from "@/lib/model/format";

/**
 * The user that git runs as. A worker can write a repository's config, so git never gets more rights than the worker.
 */
export interface GitUser {
  env: Record<string, string | undefined>;
  uid?: number;
  gid?: number;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "commit.gpgSign=false",
  "gc.auto=0",
];
const TIMEOUT_MS = 10 * 60_000;
export const MAX_OUTPUT_BYTES = 20 * 1024 * 1024;
/** The code of a result whose output was cut at the limit. */
export const TRUNCATED = -1;

export class Git {
  constructor(
    readonly cwd: string,
    private readonly user: GitUser,
  ) {}

  at(cwd: string): Git {
    return new Git(cwd, this.user);
  }

  /** Returns a Git whose commits bear this name. */
  as(name: string): Git {
    const email = "muster@localhost";
    const identity = {
      GIT_AUTHOR_NAME: name,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: name,
      GIT_COMMITTER_EMAIL: email,
    };
    return new Git(this.cwd, { ...this.user, env: { ...this.user.env, ...identity } });
  }

  /** Resolves with the trimmed output, or rejects with git's own words. */
  async run(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(...args);
    if (code !== 0) throw new Error(`git ${args[0]} failed in ${this.cwd}: ${clip((stderr || stdout).trim(), 1000)}`);
    return stdout.replace(/\n$/, "");
  }

  async succeeds(...args: string[]): Promise<boolean> {
    return (await this.attempt(...args)).code === 0;
  }

  contains(commit: string, ancestor: string): Promise<boolean> {
    return this.succeeds("merge-base", "--is-ancestor", ancestor, commit);
  }

  attempt(...args: string[]): Promise<GitResult> {
    const { uid, gid } = this.user;
    const env = { ...this.user.env, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0" } as unknown as NodeJS.ProcessEnv;
    const options = { env, uid, gid, cwd: "/", maxBuffer: MAX_OUTPUT_BYTES, timeout: TIMEOUT_MS };
    const all = ["-C", this.cwd, ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
    return new Promise((resolve, reject) => {
      execFile("git", all, options, (error, stdout, stderr) => {
        const code = error?.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER" ? TRUNCATED : error ? error.code : 0;
        if (typeof code === "number") resolve({ code, stdout, stderr });
        else
          reject(
            new Error(code === "ENOENT" ? "git is not installed" : `git ${args[0]} did not finish: ${error?.message}`),
          );
      }).stdin?.end();
    });
  }
}
