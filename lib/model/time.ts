/** Times leave Muster as whole seconds since the epoch, as they do in Hermes' JSON. */
export function epoch(time: Date): number;
export function epoch(time: Date | null): number | null;
export function epoch(time: Date | null): number | null {
  return time && Math.floor(time.getTime() / 1000);
}

export function addSeconds(time: Date, seconds: number): Date {
  return new Date(time.getTime() + seconds * 1000);
}

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const SPAN =
  /^(?:\d{1,9}(?:\.\d{1,9})? ?(?:s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?){1,4}$/;

/** Reads `300`, `90s`, `1.5h`, `1h30m` or `2 weeks` as seconds; anything else gives null. */
export function parseDuration(text: string): number | null {
  const compact = text.trim().toLowerCase();
  if (/^\d{1,9}$/.test(compact)) return Number(compact);
  if (!SPAN.test(compact)) return null;
  let seconds = 0;
  for (const [, amount, unit = "s"] of compact.matchAll(/([\d.]+) ?([smhdw])/g)) {
    seconds += Number(amount) * (UNIT_SECONDS[unit] ?? 1);
  }
  return Math.round(seconds);
}

/** An event stream says something at least this often. */
export const STREAM_PING_MS = 10_000;

export const DAY_SECONDS = 86_400;

/** The start of a UTC day that is written as `2026-03-31`; anything else gives null. */
export function parseDay(text: string): number | null {
  const start = new Date(`${text}T00:00:00Z`);
  return start.toJSON()?.slice(0, 10) === text ? epoch(start) : null;
}

/** A worker with no output and no heartbeat for this long is pointed out. Only its lane's own limit stops it. */
export const UNUSUAL_SILENCE_SECONDS = 300;

/** A runner that has been silent for this long is taken to be hung. */
export const RUNNER_LEASE_SECONDS = 60;
