import { readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { closedFolders, OutOfBounds, readWithin } from "@/lib/platform/system/bounds";
import type { Home } from "@/lib/platform/system/home";
import { isWithin } from "@/lib/platform/system/paths";

/** Also ends a loop of symbolic links. */
const MAX_DEPTH = 5;

export interface SkillFile {
  path: string;
  /** The name of the folder that holds it. */
  folder: string;
  read(): Buffer;
}

/** Every SKILL.md in the skills folder, through any category folders, the shallowest first. */
export function findSkillFiles(home: Home): SkillFile[] {
  const found: SkillFile[] = [];
  let folders = subfolders(home.path("skills"));
  for (let depth = 1; depth <= MAX_DEPTH; depth += 1) {
    folders = folders.flatMap((folder) => {
      const file = skillFileIn(home, folder);
      if (file) found.push(file);
      return file ? [] : subfolders(folder);
    });
  }
  return found;
}

export function skillFileIn(home: Home, folder: string): SkillFile | null {
  const name = namesIn(folder).find((one) => one.toLowerCase() === "skill.md");
  if (!name) return null;
  const path = join(folder, name);
  return { path, folder: basename(folder), read: () => readSkillFile(home, path) };
}

/** A skill may be linked in from a folder that workers can write, where a further link must not make a skill of a key. */
function readSkillFile(home: Home, path: string): Buffer {
  const real = realpathSync(path);
  const isKeptHere = isWithin(join(realpathSync(home.root), "skills"), real);
  try {
    if (!isKeptHere && !/\.(md|markdown)$/i.test(real))
      throw new OutOfBounds(path, "is a link to a file that is not Markdown");
    return readWithin(
      { root: dirname(real), closed: isKeptHere ? [] : closedFolders(home) },
      real,
      LIMITS.attachmentBytes,
    );
  } catch (error) {
    throw error instanceof OutOfBounds ? new Refusal("invalid", `Its file ${error.fault}.`) : error;
  }
}

function subfolders(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => !name.startsWith(".") && name !== "node_modules" && name !== "__MACOSX")
    .map((name) => join(folder, name));
}

/** A file, a broken link and a folder that may not be read all hold no skill. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
