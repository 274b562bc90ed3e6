import type { Blueprint } from "../blueprint";
import { choice, day, recurrence, text, time } from "../slots";
import { prompted } from "./prompted";

const category = "Day and week";

export const DAILY: Blueprint[] = [
  prompted({
    key: "morning-brief",
    title: "Morning brief",
    description: "Today's calendar, the weather, and anything urgent.",
    category,
    ability: "read the calendar and mail, and look up the weather",
    skill: "google-workspace",
    slots: [time("08:00")],
    prompt: () =>
      "Brief me on today in under 200 words. Start with whatever cannot wait. Then give my appointments in order, " +
      "with any that clash, and one line on the weather where I am. Leave out a part that has nothing in it.",
  }),
  prompted({
    key: "workday-start",
    title: "Workday start",
    description: "The agenda, and up to three priorities.",
    category,
    ability: "read the calendar and the task list",
    slots: [time("09:00")],
    schedule: ({ minute, hour }) => `${minute} ${hour} * * 1-5`,
    prompt: () =>
      "List today's meetings and the longest free stretch between them. Then pick at most three things that most " +
      "deserve my time today, each with its reason and a first step.",
  }),
  prompted({
    key: "evening-winddown",
    title: "Evening wind-down",
    description: "A look at tomorrow, and what to get ready tonight.",
    category,
    ability: "read the calendar",
    slots: [time("21:00")],
    prompt: () =>
      "Tell me, in a few calm lines, when tomorrow's first commitment is, how full the day looks, and anything " +
      "that I should get ready tonight. Do not raise new work.",
  }),
  prompted({
    key: "weekly-review",
    title: "Weekly review",
    description: "What the past week brought, and a plan for the next.",
    category,
    ability: "read the calendar and the task list",
    skill: "weekly-review-planning",
    slots: [time("18:00"), day("sunday")],
    prompt: () =>
      "Review my last seven days: what was finished, what slipped, and what waits on someone else. Then propose a " +
      "plan for the next seven that fits my calendar, with deadlines first. Change nothing yourself.",
  }),
  prompted({
    key: "custom-reminder",
    title: "Reminder",
    description: "Your own words, at a time that you choose.",
    category,
    subject: "what",
    slots: [text("what", "Remind me to"), time("14:00"), recurrence("everyday")],
    prompt: ({ get }) => `Remind me of this in one sentence, without doing it yourself: ${get("what")}`,
  }),
  prompted({
    key: "bill-renewal-watch",
    title: "Bill and renewal watch",
    description: "A warning before a payment or a renewal falls due.",
    category,
    subject: "what",
    slots: [
      text("what", "Bill or renewal", { help: "With its date, such as: the domain renews on 3 March" }),
      time("10:00"),
      recurrence("everyday"),
    ],
    prompt: ({ get }) =>
      `Warn me about this payment or renewal: ${get("what")}\n\nSay how long is left if it has a date, and what ` +
      "I should decide before then: pay, change or cancel. Pay and cancel nothing yourself.",
  }),
  prompted({
    key: "meal-plan",
    title: "Meal plan",
    description: "A week's menu, with its shopping list.",
    category,
    remembers: true,
    slots: [
      choice("diet", "Diet", "no restrictions", ["no restrictions", "vegetarian", "vegan", "high-protein", "low-carb"]),
      choice("meals", "Meals", "dinner only", ["dinner only", "lunch and dinner", "all three"]),
      choice("effort", "Effort", "quick", ["quick", "medium", "ambitious"]),
      time("17:00"),
      day("sunday"),
    ],
    prompt: ({ get }) =>
      `Plan my meals for the next seven days. Diet: ${get("diet")}. Meals: ${get("meals")}. Effort: ` +
      `${get("effort")}. Use up what one dish leaves in another, and do not repeat your last plan, if it is given. ` +
      "End with one shopping list, with amounts, grouped by aisle.",
  }),
];
