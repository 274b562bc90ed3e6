import { z } from "zod";
import * as field from "@/lib/model/fields";
import { shellQuote } from "@/lib/model/shell";
import { type Blueprint, type Filled, slot } from "./blueprint";
import { parseAt } from "./found";
import { DAY_OPTIONS, deliver, LANE } from "./slots";
import { checkValue } from "./values";

const PLACEHOLDER = /\{([a-z][a-z0-9_]*)\}/g;
const CRON_FIELDS = ["minute", "hour", "dow"] as const;
const RESERVED: readonly string[] = [...CRON_FIELDS, "lane", "deliver"];

const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const declaredSlot = z
  .strictObject({
    name: z
      .string()
      .regex(/^[a-z][a-z0-9_]{0,39}$/, "must be lower-case letters, digits or _")
      .refine((name) => !RESERVED.includes(name), "is a name that Muster fills"),
    type: z.enum(["time", "enum", "text", "weekdays"]).default("text"),
    label: field.label.optional(),
    default: word.optional(),
    options: z.array(word).max(100).optional(),
    optional: z.boolean().optional(),
    help: field.label.optional(),
  })
  .refine(({ type, options }) => type !== "enum" || options?.length, { path: ["options"], error: "is required" });

const declaration = z
  .strictObject({
    title: field.label,
    description: z.string().trim().min(1).max(1000),
    category: field.label.optional(),
    needs: field.label.optional(),
    slots: z.array(declaredSlot).max(20).default([]),
    schedule: field.label,
    deliver: field.label.optional(),
    prompt: field.requiredNote.optional(),
    skills: z.array(field.label).optional(),
    command: z.array(word, "must be a list of words").min(1).optional(),
    card: z.strictObject({ title: field.title, body: field.body.optional() }).optional(),
  })
  .refine((one) => one.card || one.prompt || one.command || one.skills?.length, "needs a prompt, a command or a card")
  .refine((one) => !(one.card && (one.prompt || one.command)), "cannot have a card beside a prompt or a command")
  .refine(({ slots }) => new Set(slots.map(({ name }) => name)).size === slots.length, "has two slots of one name");

/** One entry of a plugin's file. Throws what is wrong with it. */
export function declaredBlueprint(plugin: string, key: string, entry: unknown): Blueprint {
  if (!/^[a-z0-9][a-z0-9_-]{0,63}$/.test(key))
    throw new Error(`The key "${key}" must be lower-case letters, digits, - or _.`);
  const { title, description, schedule, prompt, skills, command, card, ...rest } = parseAt(key, declaration, entry);
  const slots = rest.slots.map((one) =>
    slot({
      ...one,
      label: one.label ?? one.name,
      options: one.options ?? (one.type === "weekdays" ? DAY_OPTIONS : []),
    }),
  );
  const names = slots.map(({ name }) => name);
  for (const one of slots) if (one.default) checkValue(one, one.default);
  const stray = [...schedule.matchAll(PLACEHOLDER)].find(([, name = ""]) => ![...names, ...CRON_FIELDS].includes(name));
  if (stray) throw new Error(`${key}.schedule: ${stray[0]} is not a slot.`);
  const asksLane = !card && Boolean(prompt || skills?.length);

  return {
    key: `${plugin}:${key}`,
    title,
    description,
    category: rest.category ?? plugin,
    source: "plugin",
    needs: rest.needs ?? (asksLane ? "Its lane needs a model." : null),
    slots: [...slots, ...(card || asksLane ? [LANE] : []), deliver(rest.deliver)],
    permission: command && "install",
    job(values) {
      const put = (template: string): string => substitute(template, names, values);
      return {
        schedule: put(schedule),
        prompt: prompt && put(prompt),
        skills,
        // Each word is filled first and quoted afterwards, so that a value can never break out of its word.
        command: command?.map((one) => shellQuote(put(one))).join(" "),
        card: card && { title: put(card.title), body: card.body && put(card.body) },
      };
    },
  };
}

/** In one pass, so that a value is never read as a template. Other braces stay as they are. */
function substitute(template: string, slots: string[], values: Filled): string {
  return template.replace(PLACEHOLDER, (whole, name: string) => {
    const cronField = CRON_FIELDS.find((one) => one === name);
    if (cronField) return values[cronField];
    return slots.includes(name) ? values.get(name) : whole;
  });
}
