import { readFileSync } from "node:fs";
import { clip } from "@/lib/model/format";
import type { Home } from "@/lib/system/home";
import { isWithin } from "@/lib/system/paths";

const SKILL_CHARACTERS = 40_000;

/** The card's skills, from `skills/NAME/SKILL.md` in the data folder, as sections for a worker's prompt. */
export function renderSkills(home: Home, names: readonly string[]): { sections: string[]; missing: string[] } {
  const skills = names.map((name) => ({ name, text: readSkill(home, name) }));
  return {
    sections: skills.map(
      ({ name, text }) => `## Skill: ${name}\n\n${text ?? "The card names it, but it is not installed."}`,
    ),
    missing: skills.filter(({ text }) => text === null).map(({ name }) => name),
  };
}

function readSkill(home: Home, name: string): string | null {
  const path = home.path("skills", name, "SKILL.md");
  if (!isWithin(home.path("skills"), path)) return null;
  try {
    const bytes = readFileSync(path);
    const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[[...bytes.subarray(0, 2)].join()] ?? "utf-8";
    return clip(new TextDecoder(encoding).decode(bytes).trim(), SKILL_CHARACTERS);
  } catch {
    return null;
  }
}
