import { Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import { type NewJob, newJob } from "@/lib/model/jobs";
import type { SlotType } from "@/lib/model/views/blueprints";
import type { Blueprint } from "./blueprint";
import { addressesIn, checkValue, cronDays } from "./values";

const NAME_CHARACTERS = 80;

/** The job that a blueprint makes of these values. It is checked as any job is, and is not yet stored. */
export function fill(blueprint: Blueprint, given: Record<string, string>, timezone: string): NewJob {
  const values = checkValues(blueprint, given);
  const get = (name: string): string => values.get(name) ?? "";
  const first = (type: SlotType): string => get(blueprint.slots.find((slot) => slot.type === type)?.name ?? "");
  const [hour = "0", minute = "0"] = (first("time") || "00:00").split(":").map((part) => String(Number(part)));
  const dow = cronDays(first("weekdays")) ?? "*";
  const job = blueprint.job({ get, minute, hour, dow, cron: `${minute} ${hour} * * ${dow}`, timezone });
  const lane = first("lane") || null;
  const parsed = newJob.safeParse({
    ...job,
    name: firstLine(job.name ?? blueprint.title, NAME_CHARACTERS).replace(/\p{Cc}/gu, " "),
    timezone,
    deliver: addressesIn(first("deliver")),
    ...(job.card ? { card: { ...job.card, assignee: lane } } : { lane }),
  });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.findLast((part) => typeof part === "string")?.toString();
  throw new Refusal("invalid", `The job's ${field}: ${issue?.message}.`, { field });
}

function checkValues({ key, slots }: Blueprint, given: Record<string, string>): Map<string, string> {
  const typed = new Map(Object.entries(given));
  const names = slots.map((slot) => slot.name);
  const unknown = [...typed.keys()].find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Refusal("invalid", `${key} has no slot "${unknown}". It has ${names.join(", ")}.`, { field: "values" });
  }
  const values = slots.map((slot) => ({ slot, value: typed.get(slot.name)?.trim() || slot.default }));
  const missing = values.filter(({ slot, value }) => !value && !slot.optional).map(({ slot }) => slot);
  if (missing.length > 0) {
    const list = missing.map(({ name, label }) => `${name} (${label})`).join(" and ");
    throw new Refusal("invalid", `${key} needs a value for ${list}.`, { field: missing[0]?.name });
  }
  return new Map(values.map(({ slot, value }) => [slot.name, value ? checkValue(slot, value) : ""]));
}
