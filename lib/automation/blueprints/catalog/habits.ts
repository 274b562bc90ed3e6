import type { Blueprint } from "../blueprint";
import { choice, recurrence, text, time } from "../slots";
import { prompted } from "./prompted";

const category = "Habits and learning";
const VARY = "Word it differently from your last message, if that is given.";

export const HABITS: Blueprint[] = [
  prompted({
    key: "habit-checkin",
    title: "Habit check-in",
    description: "Asks whether you kept a habit today.",
    category,
    subject: "habit",
    remembers: true,
    slots: [text("habit", "Habit"), time("20:00"), recurrence("everyday")],
    prompt: ({ get }) =>
      `Ask me, in a sentence or two and without reproach, whether I kept this habit today: ${get("habit")}\n\n${VARY}`,
  }),
  prompted({
    key: "hydration-move",
    title: "Drink and move",
    description: "A nudge to drink water and stretch, through the working day.",
    category,
    remembers: true,
    slots: [
      choice("interval_hours", "Hours between nudges", 1, [1, 2, 3]),
      choice("start_hour", "First hour", 9, [7, 8, 9, 10]),
      choice("end_hour", "Last hour", 17, [16, 17, 18, 19]),
    ],
    schedule: ({ get }) => `0 ${get("start_hour")}-${get("end_hour")}/${get("interval_hours")} * * 1-5`,
    prompt: () => `In one line, tell me to drink some water, and name one stretch that takes a minute. ${VARY}`,
  }),
  prompted({
    key: "learn-daily",
    title: "Daily lesson",
    description: "One small lesson at a time, each building on the last.",
    category,
    subject: "topic",
    remembers: true,
    slots: [text("topic", "Topic"), time("08:30"), recurrence("weekdays")],
    prompt: ({ get }) =>
      `Teach me one small thing about: ${get("topic")}\n\nIf your last lesson is given, answer its question and go ` +
      "on from there; if not, begin at the beginning. Give one idea, one example and one question, in under 250 " +
      'words. End with a line "Covered so far:" that lists every lesson to date, for the next one to go by.',
  }),
  prompted({
    key: "gratitude-journal",
    title: "Gratitude journal",
    description: "A question to reflect on in the evening.",
    category,
    remembers: true,
    slots: [time("21:30"), recurrence("everyday")],
    prompt: () => `Ask me one short, concrete question that brings to mind something good about today. ${VARY}`,
  }),
  prompted({
    key: "on-this-day",
    title: "On this day",
    description: "A piece of history, a word, a science fact or a quotation.",
    category,
    remembers: true,
    slots: [choice("flavor", "Kind", "history", ["history", "word", "science", "quote"]), time("07:30")],
    prompt: ({ get }) =>
      `Give me ${curiosity(get("flavor"))}, in three sentences at most. Choose only what you are sure of, and not ` +
      "what your last message had.",
  }),
];

function curiosity(flavor: string): string | undefined {
  return {
    history: "an event that happened on today's date, with its year",
    word: "an uncommon word, with its meaning and origin",
    science: "a surprising fact of science, and how it is known",
    quote: "a quotation, with who said it and where",
  }[flavor];
}
