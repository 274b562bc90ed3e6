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

/** Reads "30m", "1h30m", "2 hours and 15 minutes", "an hour" or "other week" as seconds. */
export function readSpan(text: string): number | null {
  const counted = text
    .replace(/^half(?: an)?[ -]hour$/, "30m")
    .replace(/^(?:a )?quarter(?: of an)?[ -]hour$/, "15m")
    .replace(/^(?:an? |(\d+) )?(minute|hour|day|week)s? and a half$/, (_, count = 1, unit) => `${count}.5 ${unit}`)
    .replace(/^(\d+) and a half /, "$1.5 ")
    .replace(/^(\d+ ?h)(\d\d)$/, "$1$2m")
    .replace(/^(?:a )?fortnight$/, "2w")
    .replace(/^(?:an? )?(?=(?:second|minute|hour|day|week)$)/, "1 ")
    .replace(/^other /, "2 ")
    .replace(/,| and /g, " ");
  let seconds = 0;
  const rest = counted.replace(/(\d+(?:\.\d+)?) ?([a-z]+)/g, (whole, amount: string, word: string) => {
    const unit = UNITS.find(({ spelled }) => spelled.test(word));
    seconds += Number(amount) * (unit?.seconds ?? 0);
    return unit ? "" : whole;
  });
  return rest.trim() === "" && rest !== counted ? Math.round(seconds) : null;
}

export function splitList(text: string): string[] {
  return text.split(/,? and |, ?| ?[&/] ?| /);
}

export function joinList(items: string[], type: Intl.ListFormatType = "conjunction"): string {
  return new Intl.ListFormat("en-GB", { type }).format(items);
}
