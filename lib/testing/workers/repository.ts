import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "@/lib/testing/world";

/** A real git repository with one commit on main. */
export function createRepository(files: Record<string, string> = { "README.md": "Hello\n" }) {
  const path = tempFolder();
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: path, encoding: "utf8", stdio: "pipe" }).trim();
  const put = (changes: Record<string, string>) => {
    for (const [name, content] of Object.entries(changes)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), content);
    }
  };
  const commit = (changes: Record<string, string>, message = "A change") => {
    put(changes);
    git("add", "--force", ...Object.keys(changes));
    git("commit", "--message", message);
    return git("rev-parse", "HEAD");
  };
  git("init", "--initial-branch=main");
  commit(files, "Start");
  return {
    ...{ path, git, put, commit },
    /** Gives it a bare `origin` that has its main, and returns that remote's path. */
    addRemote() {
      const remote = tempFolder();
      git("clone", "--bare", ".", remote);
      git("remote", "add", "origin", remote);
      git("fetch", "origin");
      return remote;
    },
    /** All that is the person's own: refs other than cards' branches, what is checked out, and uncommitted work. */
    own: () => [
      git("for-each-ref")
        .replace(/^.*refs\/heads\/wt\/.*\n?/gm, "")
        .trim(),
      git("status", "--porcelain=v2", "--branch", "--show-stash", "--ignored"),
      git("diff"),
    ],
    read: (name: string) => readFileSync(join(path, name), "utf8"),
    files: (ref = "main") => git("ls-tree", "-r", "--name-only", ref).split("\n"),
    worktree: { workspace_kind: "worktree", workspace_path: path } as const,
  };
}
