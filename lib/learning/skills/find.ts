import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Home } from "@/lib/platform/system/home";

/** Also ends a loop of symbolic links. */
const MAX_DEPTH = 5;

export interface SkillFile {
  path: string;
  /** The name of the folder that holds it. */
  folder: string;
}

/** Every SKILL.md in the skills folder, through any category folders, the shallowest first. */
export function findSkillFiles(home: Home): SkillFile[] {
  const found: SkillFile[] = [];
  let folders = subfolders(home.path("skills"));
  for (let depth = 1; depth <= MAX_DEPTH; depth += 1) {
    folders = folders.flatMap((folder) => {
      const file = skillFileIn(folder);
      if (file) found.push(file);
      return file ? [] : subfolders(folder);
    });
  }
  return found;
}

export function skillFileIn(folder: string): SkillFile | null {
  const name = namesIn(folder).find((one) => one.toLowerCase() === "skill.md");
  return name ? { path: join(folder, name), folder: basename(folder) } : null;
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
