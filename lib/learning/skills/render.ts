import { isRefusal } from "@/lib/model/errors";
import { clip, firstLine } from "@/lib/model/format";
import type { Context } from "@/lib/platform/context";
import type { Home } from "@/lib/platform/system/home";
import { skillFileIn } from "./find";
import { attempt, loadSkill, locateSkill, type SkillText } from "./installed";
import { readSkill } from "./read";

export const SKILL_CHARACTERS = 40_000;
const ALL_SKILLS_CHARACTERS = 120_000;
const MOST_OFFERED = 20;

interface Rendered {
  sections: string[];
  missing: string[];
  given: SkillText[];
}

/**
 * The named skills, from the skills folder in the data folder, as sections for a worker's prompt.
 * An agent that `hasOwn` skills looks for the missing ones itself, so it is told nothing of them.
 */
export function renderSkills(home: Home, names: readonly string[], hasOwn = false): Rendered {
  const rendered: Rendered = { sections: [], missing: [], given: [] };
  const add = (name: string, text: string): number => rendered.sections.push(`## Skill: ${name}\n\n${text}`);
  let room = ALL_SKILLS_CHARACTERS;
  for (const name of names) {
    let skill: SkillText | null;
    try {
      skill = loadSkill(home, locateSkill(home, name));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      add(name, `The card names it, but it cannot be read. ${error.message}`);
      continue;
    }
    if (!skill) {
      rendered.missing.push(name);
      if (!hasOwn) add(name, "The card names it, but it is not installed.");
    } else if (Math.min(skill.text.length, SKILL_CHARACTERS) > room) {
      add(name, "There is no room for it here. `muster skills load NAME` prints it.");
    } else {
      const text = clip(skill.text, SKILL_CHARACTERS, {
        mark: "…\n[Cut to fit. `muster skills load NAME` prints all of it.]",
      });
      room -= text.length;
      add(name, text);
      rendered.given.push(skill);
    }
  }
  return rendered;
}

/** A new skill is on no card yet, so workers are told of those that were lately approved. */
export async function offerLearnedSkills({ app: { home }, db }: Context, given: SkillText[]): Promise<string[]> {
  const learned = await db.skillVersion.findMany({
    where: { patchId: { not: null }, skill: { notIn: given.map(({ skill }) => skill) } },
    select: { skill: true },
    orderBy: { id: "desc" },
    take: 5 * MOST_OFFERED,
  });
  const lines = [...new Set(learned.map(({ skill }) => skill))].slice(0, MOST_OFFERED).flatMap((skill) => {
    const file = skillFileIn(home, home.path("skills", skill));
    const description = file && attempt(() => readSkill(file).description);
    return file ? `- ${skill}${description ? `: ${firstLine(description)}` : ""}` : [];
  });
  const how = "If one fits your work, read it with kanban_skill or `muster skills load NAME`.";
  return lines.length === 0 ? [] : [`## Other skills\n\n${how}\n${lines.join("\n")}`];
}
