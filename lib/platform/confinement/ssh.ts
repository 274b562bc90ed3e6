import { lchownSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import { isShortage } from "@/lib/platform/system/shortage";
import type { Tools } from "./probe";
import { entriesOf, type User } from "./rules";

const INCLUDES = "/etc/ssh/ssh_config.d";

/**
 * In a user namespace root's files seem to be nobody's, and SSH refuses to include settings that are a stranger's. Returns
 * the options with which bubblewrap shows copies of them that are the user's own.
 */
export function lendSshIncludes({ mechanism, as_root: asRoot }: Tools, where: () => string, user?: User): string[] {
  const entries = mechanism === "bubblewrap" && !asRoot ? entriesOf(INCLUDES) : [];
  if (entries.length === 0) return [];
  const folder = where();
  mkdirSync(folder, { recursive: true });
  for (const { name } of entries) {
    try {
      const text = readFileSync(join(INCLUDES, name), "utf8");
      if (readIfPresent(join(folder, name)) !== text) writeAtomically(join(folder, name), text);
      if (user) lchownSync(join(folder, name), user.uid, user.gid);
    } catch (error) {
      // SSH could not have read it either.
      if (isShortage(error)) throw error;
    }
  }
  return ["--ro-bind", folder, INCLUDES];
}
