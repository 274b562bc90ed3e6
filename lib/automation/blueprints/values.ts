import { Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { parseTimeOfDay } from "@/lib/model/schedules";
import type { Slot } from "@/lib/model/views/blueprints";
import { DAYS, RECURRENCES } from "./slots";

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** Returns the value in its one spelling, or refuses it. */
export function checkValue(slot: Slot, value: string): string {
  const refuse = (wanted: string): never => {
    throw new Refusal("invalid", `${slot.name} must be ${wanted}, not "${clip(value, 80)}".`, { field: slot.name });
  };
  switch (slot.type) {
    case "time":
      return parseTimeOfDay(value) ?? refuse("a time from 00:00 to 23:59");
    case "enum":
      return (
        slot.options.find((option) => option.toLowerCase() === value.toLowerCase()) ??
        refuse(either.format(slot.options))
      );
    case "weekdays":
      return cronDays(value) ? value.toLowerCase() : refuse("everyday, weekdays, weekends, or days such as mon,thu");
    case "lane":
      return value.toLowerCase();
    case "text":
    case "deliver":
      return value.includes("\0") ? refuse("text with no NUL character") : value;
  }
}

/** The day-of-week field of a cron line, or null. */
export function cronDays(value: string): string | null {
  const preset = RECURRENCES.get(value.toLowerCase());
  if (preset) return preset;
  const days = splitList(value.toLowerCase()).map((word) =>
    DAYS.findIndex((name) => word.length >= 3 && name.startsWith(word)),
  );
  return days.length === 0 || days.includes(-1) ? null : [...new Set(days)].sort().join(",");
}

/** Takes Hermes' words too: its `origin` is the inbox, and its `local` only keeps the output. */
export function addressesIn(value: string): string[] {
  return splitList(value)
    .filter((address) => !/^(none|local)$/i.test(address))
    .map((address) => (/^origin$/i.test(address) ? "inbox" : address));
}

export function splitList(value: string): string[] {
  return value.split(",").flatMap((item) => item.trim() || []);
}
