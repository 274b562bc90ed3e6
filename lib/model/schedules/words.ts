import { refuse } from "./schedule";

export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);

function indexByPrefix(names: string[], word: string): number | null {
  const index = word.length < 3 ? -1 : names.findIndex((name) => name.toLowerCase().startsWith(word));
  return index < 0 ? null : index;
}

/** Sunday is 0. Reads "tue", "tues" and "tuesdays" alike. */
export function weekdayOf(word: string): number | null {
  return indexByPrefix(WEEKDAYS, word.replace(/s$/, ""));
}

/** January is 1. */
export function monthOf(word: string): number | null {
  const index = indexByPrefix(MONTHS, word);
  return index === null ? null : index + 1;
}

export const UNITS = [
  { name: "week", seconds: 604_800, spelled: /^(?:w|wks?|weeks?)$/ },
  { name: "day", seconds: 86_400, spelled: /^(?:d|days?)$/ },
  { name: "hour", seconds: 3600, spelled: /^(?:h|hrs?|hours?)$/ },
  { name: "minute", seconds: 60, spelled: /^(?:m|mins?|minutes?)$/ },
  { name: "second", seconds: 1, spelled: /^(?:s|secs?|seconds?)$/ },
];

const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");

/** Reads "30m", "1h30m", "2 hours and 15 minutes", "an hour" or "other week" as seconds. */
export function readSpan(text: string): number | null {
  const counted = text
    .replace(/^half(?: an)?[ -]hour$/, "30m")
    .replace(/^fortnight$/, "2w")
    .replace(/^(?:an? )?(?=(?:second|minute|hour|day|week)$)/, "1 ")
    .replace(/^other /, "2 ")
    .replace(/[a-z]+/g, (word) => (NUMBERS.includes(word) ? String(NUMBERS.indexOf(word) + 1) : word))
    .replace(/,| and /g, " ");
  let seconds = 0;
  const rest = counted.replace(/(\d+(?:\.\d+)?) ?([a-z]+)/g, (whole, amount: string, word: string) => {
    const unit = UNITS.find(({ spelled }) => spelled.test(word));
    seconds += Number(amount) * (unit?.seconds ?? 0);
    return unit ? "" : whole;
  });
  return rest.trim() === "" && rest !== counted ? Math.round(seconds) : null;
}

export interface TimeOfDay {
  hour: number;
  minute: number;
}

/** The time that applies when a day is named without one. */
const MORNING: TimeOfDay = { hour: 9, minute: 0 };

const TIME = String.raw`(?:noon|midday|midnight|\d{1,2}(?:[:.]\d\d)?(?: ?[ap]m)?)`;
const TIMES = `${TIME}(?:(?:,? and (?:at )?|, ?)${TIME})*`;
const TIMES_LAST = new RegExp(`^(?<days>.*?)(?:(?:^|,? )(?:at |@ ?)|^|,? )(?<times>${TIMES})$`);
const TIMES_FIRST = new RegExp(`^(?:at )?(?<times>${TIMES}),? (?<days>(?:on |every |[a-z]{3}).*)$`);

/** The ways to split "mon, wed at noon" or "9am tomorrow" into days and times, the likeliest first. */
export function splitTimes(text: string): Array<{ days: string; times: () => TimeOfDay[] }> {
  const splits = [TIMES_LAST, TIMES_FIRST]
    .map((form) => form.exec(text)?.groups)
    .filter((split) => split !== undefined);
  return [
    ...splits.map(({ days = "", times = "" }) => ({ days, times: () => readTimes(times) })),
    { days: text, times: () => [MORNING] },
  ];
}

function readTimes(text: string): TimeOfDay[] {
  return (text.match(new RegExp(TIME, "g")) ?? []).map((time) => {
    const [, hours, minutes = 0, half] = /^(\d+)(?:[:.](\d+))? ?([ap]m)?$/.exec(time) ?? [];
    if (hours === undefined) return { hour: time === "midnight" ? 0 : 12, minute: 0 };
    const [hour, minute] = [Number(hours), Number(minutes)];
    if (minute > 59 || (half ? hour < 1 || hour > 12 : hour > 23)) refuse(`"${time}" is not a time of day.`);
    return { hour: half ? (hour % 12) + (half === "pm" ? 12 : 0) : hour, minute };
  });
}

export function splitList(text: string): string[] {
  return text.split(/,? and |, ?| ?[&/] ?| /);
}

export function joinList(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}
