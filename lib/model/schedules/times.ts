import { ambiguous, refuse } from "./schedule";

export interface TimeOfDay {
  hour: number;
  minute: number;
  /** Nothing says which half of the day it is in. `hour` is then the morning's. */
  bare?: boolean;
  /** It is in the small hours of a night, and so on the day after the one that names the night. */
  overnight?: boolean;
}

type Part = "morning" | "afternoon" | "evening" | "night";

/** The time that applies when a day is named without one. */
const MORNING: TimeOfDay = { hour: 9, minute: 0 };
/** Up to this hour, people who leave out am and pm mean either. After it they mean the morning. */
const LAST_UNSURE_HOUR = 6;

export const TIME = String.raw`(?:noon|midday|midnight|\d{1,2}(?:[:.]\d\d)?(?: ?[ap]m)?)`;
const TIMES = `${TIME}(?:(?:,? (?:and|&) (?:at )?|, ?)${TIME})*`;
const TIMES_LAST = new RegExp(`^(?<days>.*?)(?:(?:^|,? )(?:at |@ ?)|^|,? )(?<times>${TIMES})$`);
const TIMES_FIRST = new RegExp(`^(?:at )?(?<times>${TIMES}),? (?<days>(?:on |every |[a-z]{3}).*)$`);

const PART = "(?:morning|afternoon|evening|night)";
/** Each leaves the days that the words name. */
const WITHOUT_PART: [RegExp, string][] = [
  [new RegExp(`\\b(?:tonight|this ${PART})\\b`), "today"],
  [/\bweeknights?\b/, "weekdays"],
  [new RegExp(`\\bnightly\\b|^${PART}s\\b`), "daily"],
  [new RegExp(`(?<=\\b(?:every|other) )${PART}\\b`), "day"],
  [new RegExp(` (?:in the|at) ${PART}s?\\b`), ""],
  [new RegExp(`s? ${PART}s\\b`), "s"],
  [new RegExp(` ${PART}\\b`), ""],
];

interface Split {
  days: string;
  times(): TimeOfDay[];
}

/** The ways to split "mon, wed at noon" or "9 tomorrow night" into days and times, the likeliest first. */
export function splitTimes(whole: string): Split[] {
  const part = new RegExp(`(?<!mid|fort)${PART}`).exec(whole)?.[0] as Part | undefined;
  const [form = "", days = ""] = WITHOUT_PART.find(([one]) => one.test(whole)) ?? [];
  const text = whole.replace(form, days);
  const splits = [TIMES_LAST, TIMES_FIRST].map((one) => one.exec(text)?.groups).filter((split) => split !== undefined);
  return [
    ...splits.map(({ days = "", times = "" }) => ({ days, times: () => readTimes(times, part) })),
    { days: text, times: () => [timeOf(part)] },
  ];
}

function timeOf(part: Part | undefined): TimeOfDay {
  if (part === undefined || part === "morning") return MORNING;
  const examples = { afternoon: ["1pm", "5pm"], evening: ["6pm", "9pm"], night: ["11pm", "2am"] }[part];
  return ambiguous(part, ...examples.map((time) => `"at ${time}"`), "any time between");
}

/** In a list, one time can tell which half of the day another is in: "2 and 4pm", "5 and 17". */
export function readTimes(text: string, part?: Part): TimeOfDay[] {
  const words = text.match(new RegExp(TIME, "g")) ?? [];
  const times = words.map((word) => readTime(word, part));
  const isFullClock = words.some((word) => /^(?:0|1[3-9]|2\d)[\d:.]*$/.test(word));
  return times.map((time, index) => {
    const [before, after] = [times[index - 1], times[index + 1]];
    if (!time.bare) return time;
    if (before && minutesOf(before) >= minutesOf(time)) return refuseHalf(time);
    if (isFullClock) return { ...time, bare: false };
    if (!after || after.bare) return time;
    const later = inAfternoon(time);
    if (minutesOf(later) >= minutesOf(after)) return { ...time, bare: false };
    return isUnsure(time) ? later : refuseHalf(time);
  });
}

function readTime(word: string, part: Part | undefined): TimeOfDay {
  const [, hours, minutes = 0, half] = /^(\d+)(?:[:.](\d+))? ?([ap]m)?$/.exec(word) ?? [];
  const [given, minute] = [Number(hours ?? (word === "midnight" ? 0 : 12)), Number(minutes)];
  if (minute > 59 || given > 23 || (half === "am" && given > 12) || (half === "pm" && given === 0)) {
    refuse(`"${word}" is not a time of day.`);
  }
  const isOpen = hours !== undefined && !half && !hours.startsWith("0") && given <= 12;
  if (isOpen && part === undefined) return { hour: given, minute, bare: given < 12 };
  if (isOpen && given === LAST_UNSURE_HOUR && part === "night") refuseHalf({ hour: given, minute });
  const isLate =
    part === "night" ? given % 12 > LAST_UNSURE_HOUR : part === "evening" ? given < 12 : part !== "morning";
  const hour = half || isOpen ? (given % 12) + ((half ? half === "pm" : isLate) ? 12 : 0) : given;
  return { hour, minute, overnight: (part === "night" || part === "evening") && hour <= LAST_UNSURE_HOUR };
}

export function minutesOf({ hour, minute }: TimeOfDay): number {
  return hour * 60 + minute;
}

export function inAfternoon({ hour, minute }: TimeOfDay): TimeOfDay {
  return { hour: hour + 12, minute };
}

export function isUnsure({ bare, hour }: TimeOfDay): boolean {
  return bare === true && hour <= LAST_UNSURE_HOUR;
}

export function refuseHalf({ hour, minute }: TimeOfDay): never {
  const time = minute === 0 ? `${hour}` : `${hour}:${String(minute).padStart(2, "0")}`;
  return ambiguous(time, `"${time}am"`, `"${time}pm"`);
}

export function clockText({ hour, minute }: TimeOfDay): string {
  return [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
}

/** Writes "9:30", "5pm" or "noon" on the 24-hour clock. Anything else gives null. */
export function parseTimeOfDay(text: string): string | null {
  const [time] = /^(?:(?:[01]?\d|2[0-3]):[0-5]\d|(?:0?[1-9]|1[0-2])(?:[:.][0-5]\d)? ?[ap]m|noon|midnight)$/i.test(text)
    ? readTimes(text.toLowerCase())
    : [];
  return time ? clockText(time) : null;
}
