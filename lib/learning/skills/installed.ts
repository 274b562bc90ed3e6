import { dirname, relative } from "node:path";
import { decodeText } from "@/lib/model/decode";
import { isRefusal } from "@/lib/model/errors";
import type { Home } from "@/lib/platform/system/home";
import { isWithin } from "@/lib/platform/system/paths";
import { sha256 } from "@/lib/platform/system/random";
import { findSkillFiles, type SkillFile, skillFileIn } from "./find";
import { readSkill } from "./read";

/** One version of a skill. */
export interface SkillText {
  /** Its folder, inside the skills folder: the one name that no other skill can have. */
  skill: string;
  text: string;
  hash: string;
}

/** By its path, its folder's name in any category, or the name in its front matter. */
export function locateSkill(home: Home, name: string): SkillFile | undefined {
  const folder = home.path("skills", name);
  if (!isWithin(home.path("skills"), folder)) return undefined;
  const direct = skillFileIn(home, folder);
  if (direct) return direct;
  const files = findSkillFiles(home);
  return (
    files.find((file) => file.folder === name) ?? files.find((file) => attempt(() => readSkill(file).name) === name)
  );
}

export function skillKey(home: Home, file: SkillFile): string {
  return relative(home.path("skills"), dirname(file.path));
}

/** Null if it is not there. A file that is not text is refused. */
export function loadSkill(home: Home, file: SkillFile | undefined): SkillText | null {
  try {
    return file ? toSkillText(skillKey(home, file), file.read()) : null;
  } catch (error) {
    if (isRefusal(error)) throw error;
    return null;
  }
}

/** Saving a skill in another encoding, or with other line endings or unseen spaces, makes no new version. */
export function toSkillText(skill: string, bytes: Uint8Array): SkillText {
  const text = decodeText(bytes, `The skill ${skill}`).replace(/\r\n?/g, "\n").trim();
  const lines = text.normalize().replaceAll("\u00A0", " ").split("\n");
  return { skill, text, hash: sha256(lines.map((line) => line.trimEnd()).join("\n")) };
}

export function attempt<Value>(work: () => Value): Value | null {
  try {
    return work();
  } catch {
    return null;
  }
}
