import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Git } from "./git";
import { relocate } from "./relocate";
import { fileStates, isDependencies } from "./working-files";

/** Copies the installed packages of one checkout into another, so that they lead to the other's code. */
export async function copyDependencies(from: Git, to: string): Promise<string[]> {
  const folders = (await fileStates(from)).ignored.filter(
    (path) =>
      path.endsWith("/") &&
      isDependencies(from.cwd, path) &&
      existsSync(dirname(join(to, path))) &&
      !existsSync(join(to, path)),
  );
  const { uid, gid, launcher = (command: string[]): string[] => command } = from.user;
  for (const path of folders) {
    const [source, copy] = [from.cwd, to].map((root) => join(root, path).replace(/\/$/, "")) as [string, string];
    try {
      const [program = "cp", ...args] = launcher(["cp", "-a", source, copy]);
      await promisify(execFile)(program, args, { uid, gid, env: from.user.env as NodeJS.ProcessEnv });
    } finally {
      // Even half a copy must not lead a gate back to the first checkout.
      if (existsSync(copy)) relocate(copy, { [realpathSync(from.cwd)]: to, [from.cwd]: to });
    }
  }
  return folders;
}
