import type { Slot } from "@/lib/model/views/blueprints";
import { slot } from "./blueprint";

export const DAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
export const RECURRENCES: ReadonlyMap<string, string> = new Map([
  ["everyday", "*"],
  ["weekdays", "1-5"],
  ["weekends", "0,6"],
]);
export const DAY_OPTIONS = [...RECURRENCES.keys(), ...DAYS];

export function time(fallback: string): Slot {
  return slot({ name: "time", type: "time", label: "Time", default: fallback });
}

export function recurrence(fallback: string): Slot {
  return slot({ name: "recurrence", type: "weekdays", label: "Days", default: fallback, options: DAY_OPTIONS });
}

export function day(fallback: string): Slot {
  return slot({ name: "day", type: "weekdays", label: "Day", default: fallback, options: DAYS });
}

export function choice(name: string, label: string, fallback: string | number, options: (string | number)[]): Slot {
  return slot({ name, type: "enum", label, default: String(fallback), options: options.map(String) });
}

export function text(name: string, label: string, more: Partial<Slot> = {}): Slot {
  return slot({ name, type: "text", label, ...more });
}

export const LANE = slot({
  name: "lane",
  type: "lane",
  label: "Lane",
  optional: true,
  help: "Left blank, the board's default assignee",
});

export function deliver(fallback = "inbox"): Slot {
  const help = "Addresses with commas between them, such as inbox or slack:C0123, or none";
  return slot({ name: "deliver", type: "deliver", label: "Report to", default: fallback, help });
}
