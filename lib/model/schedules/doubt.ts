import { isRefusal } from "../errors";
import { describeSchedule } from "./describe";
import { parseSchedule } from "./parse";
import type { Schedule } from "./schedule";
import { parseZone } from "./zone-names";

/**
 * A job keeps the times that were confirmed, even if its words would be read otherwise now. This says so, or gives null.
 */
export function doubtAbout(stored: Schedule, text: string, zone: string, now: Date): string | null {
  const advice = "It keeps the times shown until its schedule or zone is changed.";
  try {
    parseZone(zone);
    // A one-shot or an interval counts from when it was said, and so does a weekday that the words leave open.
    if (stored.kind !== "cron") return null;
    const fresh = parseSchedule(text, zone, now);
    const said = stored.words === undefined ? stored.patterns : stored.patterns.map(timeOfDay);
    const read = fresh.kind === "cron" && (stored.words === undefined ? fresh.patterns : fresh.patterns.map(timeOfDay));
    if (String(said) === String(read)) return null;
    return `"${text}" is now read as: ${describeSchedule(fresh)}. ${advice}`;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return `${error.message} ${advice}`;
  }
}

function timeOfDay(pattern: string): string {
  return pattern.split(" ", 3).join(" ");
}
