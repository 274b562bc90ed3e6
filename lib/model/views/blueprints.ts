import { z } from "zod";
import { jobPlan } from "./jobs";

const SLOT_TYPES = ["time", "enum", "text", "weekdays", "lane", "deliver"] as const;
export type SlotType = (typeof SLOT_TYPES)[number];

const slotView = z.object({
  name: z.string(),
  type: z
    .enum(SLOT_TYPES)
    .describe(
      "time: HH:MM. enum: one of options. weekdays: one of options, or days such as mon,thu. " +
        "lane: a lane's name. deliver: addresses with commas between them, or none",
    ),
  label: z.string(),
  default: z.string().nullable().describe("Applies when the value is omitted or blank"),
  options: z.array(z.string()),
  optional: z.boolean().describe("It may stay blank though it has no default"),
  help: z.string().nullable(),
});
export type Slot = z.output<typeof slotView>;

const blueprintView = z
  .object({
    key: z.string().describe("A plugin's is plugin:key, and a skill's is skill:name"),
    title: z.string(),
    description: z.string(),
    category: z.string(),
    source: z.enum(["built-in", "skill", "plugin"]),
    needs: z.string().nullable().describe("What its lane must be able to do; null if it needs no model"),
    allowed: z.boolean().describe("Whether the caller has the permission that it takes"),
    slots: z.array(slotView),
  })
  .meta({ id: "Blueprint" });
export type BlueprintView = z.output<typeof blueprintView>;

const blueprintProblem = z.object({ file: z.string(), cause: z.string() });
export type BlueprintProblem = z.output<typeof blueprintProblem>;

export const blueprintList = z.object({
  blueprints: z.array(blueprintView),
  problems: z.array(blueprintProblem).describe("Skills and plugins whose blueprints could not be read"),
});
export type BlueprintList = z.output<typeof blueprintList>;

export const blueprintMatches = z.object({
  matches: z.array(blueprintView),
  suggestions: z.array(z.string()).describe("Keys that are spelled a little like it, when nothing matches"),
});

export const blueprintPreview = z.object({ plan: jobPlan, hash: z.string() });

export const pluginView = z
  .object({
    name: z.string(),
    enabled: z.boolean(),
    lane: z.boolean().describe("Whether it has code that a lane can run"),
    blueprints: z.array(z.string()),
    problems: z.array(z.string()),
  })
  .meta({ id: "Plugin" });
export type PluginView = z.output<typeof pluginView>;
