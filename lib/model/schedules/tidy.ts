import { ambiguous, refuse } from "./schedule";
import { readTimes } from "./times";
import { weekdayOf } from "./words";

const NUMBERS = new Map([
  ..."one two three four five six seven eight nine ten eleven twelve"
    .split(" ")
    .map((word, index) => [word, index + 1] as const),
  ...Object.entries({ fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, ninety: 90 }),
]);

const EVERY: Record<string, string> = { minute: "every minute", hour: "hourly", day: "daily", week: "weekly" };

/** Other ways to say the same, each turned into the one that the readers know. */
const SPELLINGS: [RegExp, string][] = [
  [/^["'`“‘](.*)["'`”’]$/, "$1"],
  [/ ?[–—] ?/g, "-"],
  [/(?<![a-z])([ap])\.m\b\.?/g, "$1m"],
  [/ o['’]?clock| sharp\b|\.$/g, ""],
  [/ ,/g, ","],
  [/\beach\b|^@every\b/g, "every"],
  [/\b12 (noon|midnight)\b/g, "$1"],
  [/\bat (\d\d?)h(\d\d)\b/g, "at $1:$2"],
  [/\bat (\d\d?)h\b/g, "at $1:00"],
  [/\b(?<=at )(\d\d?)(\d\d)(?![\d/-])/g, "$1:$2"],
  [/\bhalf past (\d\d?)(?!\d)/g, "$1:30"],
  [/\b(?:a )?quarter past (\d\d?)(?!\d)/g, "$1:15"],
  [/(?<=\d) in the morning\b/g, "am"],
  [/(?<=\d) in the (?:afternoon|evening)\b/g, "pm"],
  [/^(.+) from now\b/, "in $1"],
  [/^after (?=\d+ ?[smhdw]|an? )/, "in "],
  [/^once (?=(?:hourly|daily|nightly|weekly|monthly)\b)/, ""],
  [/^twice (?:an|per) hour\b/, "every 30m"],
  [/\b(?:but not|excluding|except for)\b/, "except"],
  [/^(.+?) (at .+?),? (except .+)$/, "$1 $3 $2"],
];

/** Lower case, single spaces, digits for numbers, and one spelling of each thing. */
export function tidy(typed: string): string {
  const [capital] = /[a-z]/.test(typed) ? (/\b(?:\d|1[0-2])M\b/.exec(typed) ?? []) : [];
  if (capital) ambiguous(capital, ...["minutes", "months"].map((unit) => `"${capital.slice(0, -1)} ${unit}"`));
  const plain = typed
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim()
    .replace(/\b(twenty|thirty|forty|fifty)-([a-z]+)/g, (whole, tens: string, ones: string) =>
      String(Number(NUMBERS.get(tens)) + Number(NUMBERS.get(ones)) || whole),
    )
    .replace(/[a-z]+/g, (word) => String(NUMBERS.get(word) ?? word));
  const text = SPELLINGS.reduce((sofar, [form, spelling]) => sofar.replace(form, spelling), plain)
    .replace(/\b(?:a )?quarter to (\d\d?)(?!\d) ?([ap]m\b)?/g, quarterTo)
    .replace(/^once (?:an?|per|every) ([a-z]+)/, (_, unit: string) => EVERY[unit] ?? `every ${unit}`);
  refuseTwoSenses(text);
  return withoutCount(text);
}

function quarterTo(whole: string, hours: string, half = ""): string {
  const hour = Number(hours);
  const end = whole.endsWith(" ") ? " " : "";
  if (hour === 12 && half) return `11:45${half === "am" ? "pm" : "am"}`;
  return `${hour === 1 ? 12 : hour - 1}:45${half}${end}`;
}

function refuseTwoSenses(text: string): void {
  const [word, unit] = /\bbi-?(week|month)ly\b/.exec(text) ?? [];
  const twice = unit === "week" ? "mon, thu at 9am" : "1st and 15th of every month";
  if (word) ambiguous(word, `"every 2 ${unit}s"`, `twice a ${unit}, as in "${twice}"`);
  const [phrase, nth, day = ""] = /^every (second|2nd|third|3rd|fourth|4th) ([a-z]+)\b(?!.* month\b)/.exec(text) ?? [];
  if (!phrase || weekdayOf(day) === null) return;
  const weeks = /^[s2]/.test(nth ?? "") ? 2 : /^[t3]/.test(nth ?? "") ? 3 : 4;
  ambiguous(phrase, `"every ${weeks} weeks on ${day}"`, `"${nth} ${day} of the month"`);
}

/** "Twice a day at 8am and 8pm" says no more than its times do. */
function withoutCount(text: string): string {
  const [phrase, count = "2"] = /^(?:twice|(\d+) times) (?:a day|per day|daily)/.exec(text) ?? [];
  if (phrase === undefined) return text;
  const rest = text.slice(phrase.length);
  const hours = 24 / Number(count);
  const evenly = Number.isInteger(hours) ? `"every ${hours}h"` : 'an interval, as in "every 5h"';
  if (rest === "") ambiguous(phrase, evenly, 'set times, as in "daily at 9am and 5pm"');
  if (readTimes(rest).length !== Number(count)) refuse(`"${phrase}" needs ${count} times of day.`);
  return `daily${rest}`;
}
