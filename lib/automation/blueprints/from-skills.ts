import { relative } from "node:path";
import { z } from "zod";
import { findSkillFiles, mentions, readSkill, type Skill } from "@/lib/learning/skills";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import { parseSchedule } from "@/lib/model/schedules";
import type { Context } from "@/lib/platform/context";
import type { Blueprint } from "./blueprint";
import { Found, parseAt } from "./found";
import { deliver, LANE } from "./slots";
import { addressesIn } from "./values";

export const SKILL_PREFIX = "skill";

const holder = z.object({ metadata: z.object({ hermes: z.object({ blueprint: z.unknown() }) }) });

const block = z
  .object({
    schedule: field.label,
    deliver: z.union([z.string(), z.array(z.string())]).nullish(),
    prompt: field.note.nullish(),
    no_agent: z.literal(false, "a skill needs an agent to read it; schedule a script with `muster cron`").nullish(),
    model: field.label.nullish(),
    provider: field.label.nullish(),
    enabled_toolsets: z.array(field.label, "must be a list").nullish(),
  })
  .refine(({ model, provider }) => model || !provider, { path: ["provider"], error: "needs a model" });

/** The skills whose front matter has a `metadata.hermes.blueprint` block. */
export function skillBlueprints({ app: { home }, now }: Context): Found {
  const found = new Found();
  for (const file of findSkillFiles(home).filter((one) => mentions(one, "blueprint"))) {
    found.attempt(relative(home.root, file.path), () => {
      const skill = readSkill(file);
      const given = holder.safeParse(skill.frontMatter).data?.metadata.hermes.blueprint;
      if (given !== undefined) found.add(toBlueprint(skill, given, now));
      else if (holdsBlueprint(skill.frontMatter)) {
        throw new Error("Its blueprint block must be at metadata.hermes.blueprint. Check the indentation.");
      }
    });
  }
  return found;
}

function holdsBlueprint(value: unknown, depth = 4): boolean {
  if (typeof value !== "object" || value === null || depth === 0) return false;
  return "blueprint" in value || Object.values(value).some((inner) => holdsBlueprint(inner, depth - 1));
}

function toBlueprint(skill: Skill, given: unknown, now: Date): Blueprint {
  const name = parseAt("name", field.label, skill.name);
  const { schedule, prompt, model, provider, ...rest } = parseAt("metadata.hermes.blueprint", block, given);
  parseSchedule(schedule, "UTC", now);
  const toolsets = rest.enabled_toolsets?.length ? `, and have the toolsets ${rest.enabled_toolsets.join(", ")}` : "";
  const addresses = addressesIn([rest.deliver ?? "origin"].flat().join(","));
  return {
    key: `${SKILL_PREFIX}:${name.toLowerCase().replace(/\s+/g, "-")}`,
    title: name,
    description: firstLine(skill.description ?? `Runs the skill ${name}.`, 300),
    category: "Skills",
    source: "skill",
    needs: `Its lane must be able to follow the skill ${name}${toolsets}.`,
    slots: [LANE, deliver(addresses.join(", ") || "none")],
    job: () => ({
      name: `blueprint:${name}`,
      schedule,
      prompt: prompt?.trim() || null,
      skills: [name],
      model,
      provider,
    }),
  };
}
