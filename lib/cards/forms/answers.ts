import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import type { Answer, Question, QuestionType } from "@/lib/model/forms";

const WEB_ADDRESS = z.url({ protocol: /^https?$/ });
const YES = /^(true|yes|on)$/i;
const NO = /^(false|no|off)$/i;

/** Each gives the answer as it is written on the card, or undefined if it is not one of this type. */
const READERS: Record<QuestionType, (value: Answer, options: string[]) => string | undefined> = {
  text: (value) => (typeof value === "string" && !/[\r\n]/.test(value) ? value : undefined),
  long_text: (value) => (typeof value === "string" ? value : undefined),
  number: (value) => (/^[+-]?(\d+|\d*\.\d+)(e[+-]?\d+)?$/i.test(String(value)) ? String(value) : undefined),
  date: (value) => z.iso.date().safeParse(value).data,
  url: (value) => WEB_ADDRESS.safeParse(value).data,
  choice: (value, options) => options.find((option) => option === value),
  choices(value, options) {
    const picked = [value].flat();
    if (picked.some((one) => !options.includes(one as string))) return undefined;
    return options.flatMap((option) => (picked.includes(option) ? `- ${option}` : [])).join("\n");
  },
  checkbox: (value) => (YES.test(String(value)) ? "Yes" : NO.test(String(value)) ? "No" : undefined),
};

const EXPECTED: Record<QuestionType, string> = {
  text: "one line of text",
  long_text: "text",
  number: "a number",
  date: "a date, such as 2030-01-31",
  url: "an address that starts with https:// or http://",
  choice: "one of",
  choices: "among",
  checkbox: "yes or no",
};

/** Checks the answers, and writes each under its question. */
export function writeAnswers(questions: Question[], answers: Record<string, Answer>): string[] {
  const byKey = new Map(Object.entries(answers));
  const stray = [...byKey.keys()].find((key) => !questions.some((asked) => asked.key === key));
  if (stray !== undefined) {
    const keys = questions.map(({ key }) => key).join(", ") || "nothing more";
    throw new Refusal("invalid", `The form has no question "${stray}". It asks: ${keys}.`, { field: "answers" });
  }
  return questions.flatMap((asked) => {
    const text = readAnswer(asked, byKey.get(asked.key) ?? null);
    return text === undefined ? [] : `### ${asked.label}\n\n${quoted(text)}`;
  });
}

function readAnswer({ key, label, type, required, options }: Question, given: Answer): string | undefined {
  const refuse = (fault: string): Refusal =>
    new Refusal("invalid", `“${label}” ${fault}.`, { field: `answers.${key}` });
  const value = typeof given === "string" ? given.trim() : given;
  const blank = value === null || value === "" || (Array.isArray(value) && value.length === 0);
  const text = blank ? undefined : READERS[type](value, options);
  if (!blank && text === undefined) {
    throw refuse(`must be ${EXPECTED[type]}${options.length > 0 ? `: ${options.join(", ")}` : ""}`);
  }
  if (required && type === "checkbox" && text !== "Yes") throw refuse("must be ticked");
  if (required && blank) throw refuse("needs an answer");
  return text;
}

/** In a quotation, an answer can neither pose as another question nor swallow the next in an open code fence. */
export function quoted(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}
