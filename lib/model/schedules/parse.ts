import { clip } from "../format";
import { describeInstant } from "./describe";
import { readHours } from "./hours";
import { nextRun } from "./next";
import { readOnce } from "./once";
import { looksLikeCron, parsePattern } from "./pattern";
import { readRecurring } from "./recurring";
import { END_OF_TIME, refuse, type Schedule } from "./schedule";
import { tidy } from "./tidy";
import { readSpan } from "./words";
import { parseZone, takeZone } from "./zone-names";

const MAX_LENGTH = 200;
const MAX_INTERVAL_SECONDS = 3660 * 86_400;
const EXAMPLES = 'Try "in 2h", "every 30m", "weekdays at 9am", "tomorrow at 14:00" or "0 9 * * 1"';
const ADVERBS = new Map([
  ["hourly", "1h"],
  ["daily", "1d"],
  ["weekly", "1w"],
  ["fortnightly", "2w"],
]);

/** Reads a one-shot, an interval, a cron pattern or plain English. What it returns has a run after `now`. */
export function parseSchedule(text: string, zone: string, now: Date): Schedule {
  if (text.length > MAX_LENGTH) refuse(`A schedule has at most ${MAX_LENGTH} characters.`);
  if (text.trim() === "") refuse(`A schedule is needed. ${EXAMPLES}.`);
  const home = parseZone(zone);
  const { rest, zone: named } = takeZone(text);
  // Times leave Muster as whole seconds, so a due time must be one.
  const schedule = read(tidy(rest), named ?? home, new Date(Math.floor(now.getTime() / 1000) * 1000));
  if (!schedule) refuse(`"${text.trim()}" is not a schedule. ${EXAMPLES}.`);
  if (nextRun(schedule, now)) return schedule;
  if (schedule.kind === "once")
    refuse(`${describeInstant(schedule.at, schedule.zone)} (${schedule.zone}) is in the past.`);
  return refuse(`"${text.trim()}" never occurs: no such date exists.`);
}

/** Reads one time, such as "tomorrow at 9am", "friday" or "2027-03-01 09:00". */
export function parseMoment(text: string, zone: string, now: Date): Date {
  const { rest, zone: named = zone } = takeZone(text.slice(0, MAX_LENGTH + 1));
  const at = text.length > MAX_LENGTH ? null : readOnce(`once ${tidy(rest)}`, named, now);
  if (at === null)
    refuse(`"${clip(text, 40)}" is not a time. Try "tomorrow at 9am", "friday 14:00" or "2027-03-01 09:00".`);
  if (at >= END_OF_TIME) refuse(`"${text}" is too far away.`);
  return new Date(at);
}

function read(text: string, zone: string, now: Date): Schedule | null {
  if (looksLikeCron(text)) return { kind: "cron", zone, patterns: [parsePattern(text)] };

  const seconds = readSpan(ADVERBS.get(text) ?? text.replace(/^every /, ""));
  if (seconds !== null) {
    if (seconds < 60) refuse("A job can run at most once a minute.");
    if (seconds > MAX_INTERVAL_SECONDS) refuse("A job cannot wait more than ten years between runs.");
    return { kind: "interval", zone, seconds, start: now.toISOString() };
  }

  const at = readOnce(text, zone, now);
  if (at === null) return readRecurring(text, zone, now) ?? readHours(text, zone);
  if (at >= END_OF_TIME) refuse(`"${text}" is too far away.`);
  return { kind: "once", zone, at: new Date(Math.floor(at / 1000) * 1000).toISOString() };
}
