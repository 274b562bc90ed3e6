import { Cron } from "croner";
import { isRefusal, messageOf } from "../errors";
import { describePattern } from "./describe";
import { ambiguous, refuse } from "./schedule";
import { MONTHS, monthOf, WEEKDAYS, weekdayOf } from "./words";

const NICKNAMES = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
]);

const FORMS = "Write a range like 1-5, and a step like */5.";

interface Field {
  name: string;
  min: number;
  max: number;
  numberOf?: (word: string) => number | null;
}

const FIELDS: Field[] = [
  { name: "minute", min: 0, max: 59 },
  { name: "hour", min: 0, max: 23 },
  { name: "day of the month", min: 1, max: 31 },
  { name: "month", min: 1, max: MONTHS.length, numberOf: monthOf },
  { name: "day of the week", min: 0, max: WEEKDAYS.length - 1, numberOf: weekdayOf },
];

export function looksLikeCron(text: string): boolean {
  return /^(?:@|[\d*?][\d*?,/-]* [\d*?][\d*?,/-]*(?: |$)|[\d*?,/ -]*\*)/.test(text);
}

/** Reads five cron fields, or six with the second at either end, into the order and dialect that croner takes. */
export function parsePattern(text: string): string {
  if (text.startsWith("@") && !NICKNAMES.has(text)) refuse(`"${text}" is none of ${[...NICKNAMES.keys()].join(", ")}.`);
  const parts = (NICKNAMES.get(text) ?? text).split(" ");
  if (parts.length === 5) return readFields(text, "0", parts);
  if (parts.length === 6) return readSix(text, parts);
  // Quartz ends with the year.
  if (parts.length === 7 && parts[6] === "*" && parts.includes("?")) return readSecondFirst(text, parts.slice(0, 6));
  return refuse(
    `A cron pattern has five fields (minute, hour, day, month, weekday), and "${text}" has ${parts.length}.`,
  );
}

/** Hermes puts the second last, Spring and Quartz put it first, and AWS has a year there instead. */
function readSix(text: string, parts: string[]): string {
  const [first = "", hour = "", day] = parts;
  const [five, sixth = ""] = [parts.slice(0, 5), parts[5]];
  if (/^[0-5]?\d$/.test(sixth) && parts[3] !== "?") {
    // No weekday is written with two digits.
    const other = sixth.length === 1 ? attempt(() => readFields(text, first, parts.slice(1))) : null;
    if (other === null) return readFields(text, sixth, five);
    const pattern = attempt(() => readFields(text, sixth, five));
    if (pattern === null) return readSecondFirst(text, parts);
    const named = [...five, WEEKDAYS[Number(sixth) % 7]?.slice(0, 3).toLowerCase()].join(" ");
    ambiguous(text, reading(other, named), reading(pattern, `${five.join(" ")} 0${sixth}`));
  }
  const plain = sixth === "*" ? attempt(() => readFields(text, "0", five)) : null;
  if (plain !== null && parts[4] === "?") return plain;
  const pattern = readSecondFirst(text, parts);
  if (plain !== null && (first !== "0" || (day === "*" && /^[1-9]\d?$/.test(hour)))) {
    ambiguous(
      text,
      reading(pattern, `${parts.slice(1).join(" ")} ${first.padStart(2, "0")}`),
      reading(plain, five.join(" ")),
    );
  }
  return pattern;
}

function readSecondFirst(text: string, [second = "", ...parts]: string[]): string {
  const weekdays = parts[4] ?? "";
  const pattern = readFields(text, second, parts);
  if (parts[2] === "?" && /(?<![#/])\d/.test(weekdays)) {
    const names = (shift: number): string =>
      weekdays.replace(/(?<![#/])\d/g, (day) => WEEKDAYS[(Number(day) + shift) % 7]?.slice(0, 3).toLowerCase() ?? day);
    ambiguous(weekdays, `"${names(6)}", as Quartz counts weekdays,`, `"${names(0)}", as cron does`);
  }
  return pattern;
}

function reading(pattern: string, spelling: string): string {
  return `"${spelling}" (${describePattern(pattern).replace(/^./, (letter) => letter.toLowerCase())})`;
}

function attempt(read: () => string): string | null {
  try {
    return read();
  } catch (error) {
    if (isRefusal(error)) return null;
    throw error;
  }
}

function readFields(text: string, second: string, parts: string[]): string {
  if (/[*,/-]/.test(second)) refuse("A job can run at most once a minute, so the field for seconds is one number.");
  if (!/^[0-5]?\d$/.test(second)) refuse(`The second runs from 0 to 59, so "${second}" cannot be one.`);
  const fields = FIELDS.map((field, index) =>
    (parts[index] ?? "")
      .split(",")
      .map((item) => readItem(item, field))
      .join(),
  );
  // As in crontab(5), either day field may match, unless one starts with a star. Croner takes a plus for "both".
  const days = [fields[2] ?? "", fields[4] ?? ""];
  if (!days.includes("*") && days.some((field) => field.startsWith("*"))) fields[4] = `+${fields[4]}`;
  const pattern = [Number(second), ...fields].join(" ").toUpperCase();
  try {
    compile(pattern);
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: /, "");
    refuse(`"${text}" is not a cron pattern. ${cause.includes("NaN") ? FORMS : cause}`);
  }
  return pattern;
}

/** Spells out what classic cron allows and croner does not: `5/15`, `22-2` and `friday`. */
function readItem(item: string, { name, min, max, numberOf }: Field): string {
  if (item === "") refuse(`The ${name} field has a comma too many.`);
  if (item === "?") return "*";
  const numeric = item.replace(/[a-z]{3,}/g, (word) => String(numberOf?.(word) ?? word));
  const range = /^(\d+)(?:-(\d+))?(?:\/(\d+))?$/.exec(numeric);
  if (!range) return numberOf === weekdayOf ? numeric.replace(/^l(\d)$/, "$1l") : numeric;
  const [from, to, step] = [Number(range[1]), Number(range[2] ?? max), Number(range[3] ?? 1)];
  const limit = numberOf === weekdayOf ? 7 : max;
  if ([from, to].some((value) => value < min || value > limit)) {
    refuse(`The ${name} runs from ${min} to ${limit}, so "${item}" cannot be one.`);
  }
  if (range[2] === undefined && range[3] === undefined) return numeric;
  if (step === 0) refuse(`The step in "${item}" cannot be 0.`);
  if (from <= to) return step === 1 ? `${from}-${to}` : `${from}-${to}/${step}`;
  const size = max - min + 1;
  const count = Math.floor((to + size - from) / step) + 1;
  return Array.from({ length: count }, (_, index) => min + ((from - min + index * step) % size)).join(",");
}

/** Croner sees only wall times, as if they were UTC. What the clocks do is decided in next.ts. */
export function compile(pattern: string): Cron {
  return new Cron(pattern, { utcOffset: 0 });
}
