import { Refusal } from "@/lib/model/errors";
import { formatAge } from "@/lib/model/format";
import { DAY_SECONDS, parseDuration } from "@/lib/model/time";
import type { WriteContext } from "@/lib/platform/context";
import type { Chat } from "../store";

export interface Request {
  ctx: WriteContext;
  chat: Chat;
  replyTo: string | null;
  /** Of the command's message. */
  id: number;
}

/** Takes what follows the command's name, and returns Muster's answer. */
export type Handler = (request: Request, rest: string) => Promise<string>;

const MAX_INTERVAL_SECONDS = 31 * DAY_SECONDS;
const UNIT = "s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?";
const INTERVAL = new RegExp(
  `^(every\\s+)?((?:\\d{1,9}(?:\\.\\d{1,9})? ?(?:${UNIT})(?![a-z]) ?){1,4}?|minute|hour|day|week)(?:[\\s,:]+|$)`,
  "i",
);

export function invalid(message: string): Refusal {
  return new Refusal("invalid", message, { field: "text" });
}

export function isForCli(text: string): boolean {
  return /^\/(kanban|blueprint)(\s|$)/i.test(text);
}

/** The first word, in lower case, and the rest. */
export function splitWord(text: string): [string, string] {
  const [word = ""] = text.split(/\s/, 1);
  return [word.toLowerCase(), text.slice(word.length).trim()];
}

/** Reads `every 5m`, `1h30m` or `every 90 minutes` from the start of a text. */
export function takeInterval(text: string): { seconds: number | null; rest: string } {
  const [whole, every, span = ""] = INTERVAL.exec(text) ?? [];
  const bare = !/^\d/.test(span);
  if (whole === undefined || (bare && !every)) return { seconds: null, rest: text };
  const seconds = parseDuration(bare ? `1${span}` : span);
  if (seconds === null || seconds > MAX_INTERVAL_SECONDS)
    throw invalid(`"${span.trim()}" is over the limit of 31 days. Use a job.`);
  return { seconds, rest: text.slice(whole.length).trim() };
}

/** Takes out `--NAME`, with what follows it up to the next of these flags. Phones turn two hyphens into a dash. */
export function takeFlags(text: string, names: string[]): { head: string; flags: Map<string, string> } {
  const [head = "", ...parts] = text.split(new RegExp(`(?:^|\\s)(?:--|[—–])(${names.join("|")})(?:=|(?=\\s|$))`, "i"));
  const flags = new Map<string, string>();
  for (let place = 0; place < parts.length; place += 2)
    flags.set(parts[place]?.toLowerCase() ?? "", parts[place + 1]?.trim() ?? "");
  return { head: head.trim(), flags };
}

export function removeNumbered<Item>(items: Item[], written: string, noun: string): Item[] {
  const number = Number(written);
  if (!Number.isInteger(number) || number < 1 || number > items.length) {
    throw invalid(`There is no ${noun} ${written}. /goal status numbers them.`);
  }
  return items.filter((_, index) => index !== number - 1);
}

export function describeNext(nextAt: number, now: number): string {
  return nextAt > now ? `The next is in ${formatAge(nextAt - now)}.` : "The next is due.";
}
