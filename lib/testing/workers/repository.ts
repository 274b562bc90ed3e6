import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "@/lib/testing/world";

/** A real git repository with one commit on main. */
export function createRepository(files: Record<string, string> = { "README.md": "Hello\n" }) {
  const path = tempFolder();
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: path, encoding: "utf8", stdio: "pipe" }).trim();
  git("init", "--initial-branch=main");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  git("add", ".");
  git("commit", "--message", "Start");
  return { path, git, worktree: { workspace_kind: "worktree", workspace_path: path } as const };
}
