// A "wall" time is what a zone's clocks show, as the milliseconds at which a UTC clock shows the same.
import { DAY_MS } from "./schedule";

const formats = new Map<string, Intl.DateTimeFormat>();

export function formatFor(zone: string): Intl.DateTimeFormat {
  const key = zone.toLowerCase();
  const format = formats.get(key) ?? new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
  formats.set(key, format);
  return format;
}

function offsetAt(zone: string, instant: number): number {
  const offset = /GMT([+−-])(\d+):(\d+)(?::(\d+))?/.exec(formatFor(zone).format(instant));
  if (!offset) return 0;
  const [, sign, hours, minutes, seconds = 0] = offset;
  return (sign === "+" ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** The offsets a day before and a day after. They differ when the clocks change in between. */
export function offsetsAround(zone: string, time: number): [number, number] {
  return [offsetAt(zone, time - DAY_MS), offsetAt(zone, time + DAY_MS)];
}

export function wallAt(zone: string, instant: number): number {
  return instant + offsetAt(zone, instant);
}

/** The wall time at which the zone's day began. */
export function todayAt(zone: string, now: Date): number {
  return Math.floor(wallAt(zone, now.getTime()) / DAY_MS) * DAY_MS;
}

/** When the clocks show a time: twice if they repeat it. A time that they skip is moved on by the length of the jump. */
export function instantsOf(zone: string, wall: number): [number, ...number[]] {
  const [before, after] = offsetsAround(zone, wall);
  if (before === after) return [wall - before];
  const [first = wall - before, ...rest] = [wall - before, wall - after].filter((time) => wallAt(zone, time) === wall);
  return [first, ...rest];
}
