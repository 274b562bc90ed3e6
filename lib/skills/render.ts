import { readFileSync } from "node:fs";
import { clip } from "@/lib/model/format";
import { decodeText } from "@/lib/system/decode";
import type { Home } from "@/lib/system/home";
import { isWithin } from "@/lib/system/paths";
import { findSkillFiles, type SkillFile, skillFileIn } from "./find";
import { readSkill } from "./read";

const SKILL_CHARACTERS = 40_000;

/** The named skills, from the skills folder in the data folder, as sections for a worker's prompt. */
export function renderSkills(home: Home, names: readonly string[]): { sections: string[]; missing: string[] } {
  const skills = names.map((name) => ({ name, text: textOf(locate(home, name)) }));
  return {
    sections: skills.map(
      ({ name, text }) => `## Skill: ${name}\n\n${text ?? "The card names it, but it is not installed."}`,
    ),
    missing: skills.filter(({ text }) => text === null).map(({ name }) => name),
  };
}

/** By its path, its folder's name in any category, or the name in its front matter. */
function locate(home: Home, name: string): SkillFile | undefined {
  const folder = home.path("skills", name);
  if (!isWithin(home.path("skills"), folder)) return undefined;
  const direct = skillFileIn(folder);
  if (direct) return direct;
  const files = findSkillFiles(home);
  return (
    files.find((file) => file.folder === name) ?? files.find((file) => attempt(() => readSkill(file).name) === name)
  );
}

function textOf(file?: SkillFile): string | null {
  const bytes = file && attempt(() => readFileSync(file.path));
  if (!bytes) return null;
  // A model reads past a few wrong characters, so a file in an older encoding is still of use.
  return clip((attempt(() => decodeText(bytes, "The file")) ?? bytes.toString()).trim(), SKILL_CHARACTERS);
}

function attempt<Value>(work: () => Value): Value | null {
  try {
    return work();
  } catch {
    return null;
  }
}
