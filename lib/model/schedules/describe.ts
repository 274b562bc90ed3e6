import cronstrue from "cronstrue";
import type { Schedule } from "./schedule";
import { MONTHS, UNITS, WEEKDAYS } from "./words";
import { wallAt } from "./zones";

/** Such as "Every weekday at 09:00 (Europe/Berlin)". */
export function describeSchedule(schedule: Schedule): string {
  return `${inWords(schedule)} (${schedule.zone})`;
}

function inWords(schedule: Schedule): string {
  switch (schedule.kind) {
    case "once":
      return `Once, on ${describeInstant(schedule.at, schedule.zone)}`;
    case "interval":
      return `Every ${describeSpan(schedule.seconds).replace(/^1 (?=\w+$)/, "")}`;
    case "cron":
      return schedule.words ?? schedule.patterns.map(describePattern).join("; ");
  }
}

/** Such as "Monday 1 March 2027 at 09:00", on the zone's clocks. */
export function describeInstant(instant: string | Date, zone: string): string {
  const wall = new Date(wallAt(zone, new Date(instant).getTime()));
  const day = [WEEKDAYS[wall.getUTCDay()], wall.getUTCDate(), MONTHS[wall.getUTCMonth()], wall.getUTCFullYear()];
  return `${day.join(" ")} at ${wall.toISOString().slice(-13, -8)}`;
}

export function describeSpan(seconds: number): string {
  let left = seconds;
  const parts = UNITS.flatMap((unit) => {
    // "30 days" reads better than "4 weeks 2 days".
    const count = unit.name === "week" && left % unit.seconds !== 0 ? 0 : Math.floor(left / unit.seconds);
    left -= count * unit.seconds;
    return count === 0 ? [] : `${count} ${unit.name}${count === 1 ? "" : "s"}`;
  });
  return parts.join(" ");
}

export function describePattern(pattern: string): string {
  const short = pattern.replace(/^0 /, "");
  try {
    const words = cronstrue.toString(short.replace("+", ""), {
      use24HourTimeFormat: true,
      logicalAndDayFields: short.includes("+"),
    });
    return words.replace(/^At ([\d:]+)$/, "Every day at $1");
  } catch {
    // Croner reads a few forms that cronstrue does not.
    return `On the cron pattern ${short}`;
  }
}
