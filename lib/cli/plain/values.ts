// How the value of a field is written on a command line, and how the help says so.
import { InvalidArgumentError } from "@commander-js/extra-typings";
import { atLeast, integer, list, parseJson, seconds } from "../options";
import type { Field } from "./manifest";

const SECONDS = /_seconds$/;

const PARSERS: Record<Field["kind"], (text: string) => unknown> = {
  text: String,
  boolean: String,
  integer,
  number: amount,
  duration: numberIfDigits,
  time: numberIfDigits,
  json: parseJson,
};

/** Such as `--base-url <text>`, or for `stall_seconds`, `--stall <duration>`. */
export function flagFor(name: string, { kind, list, choices }: Field): string {
  const flag = `--${name.replace(SECONDS, "").replaceAll("_", "-")}`;
  if (kind === "boolean") return flag;
  if (SECONDS.test(name)) return `${flag} <duration>`;
  return `${flag} <${list ? "list" : choices ? "choice" : kind.replace("integer", "number")}>`;
}

export function parserFor(name: string, field: Field): (text: string, earlier?: unknown[]) => unknown {
  const one = itemParser(name, field);
  if (!field.list) return one;
  return (text, earlier = []) => {
    const items = field.list === "commas" ? list(text) : [text].filter((item) => item !== "none");
    return [...earlier, ...items.map(one)];
  };
}

/** The word that stands for null. In a list, `none` means the empty one instead. */
export function clearingWord({ nullable, list, choices }: Field): string | undefined {
  if (!nullable || list) return undefined;
  return choices?.includes("none") ? "default" : "none";
}

export function helpFor(field: Field): string {
  const { description = "", list, choices, required, default: fallback } = field;
  const word = clearingWord(field);
  const text = description
    .replace(/^(?!Hermes)[A-Z](?=[a-z]*\b)/, (letter) => letter.toLowerCase())
    .replace(/\bnull\b/gi, (found) => word ?? found);
  const notes = [
    list && choices && `any of ${choices.join(", ")}`,
    list && `${list === "commas" ? "A,B or repeated" : "repeatable"}${required ? "" : ", or none"}`,
    word && !/\b(null|with none)\b/i.test(description) && `${word} clears it`,
    fallback && typeof fallback !== "object" && field.kind !== "boolean" && `${fallback} unless given`,
  ];
  return [text, ...notes].filter(Boolean).join("; ");
}

function itemParser(name: string, { kind, choices, minimum }: Field): (text: string) => unknown {
  if (choices) return (text) => oneOf(choices, text);
  if (kind !== "integer") return PARSERS[kind];
  if (SECONDS.test(name)) return seconds;
  return minimum === undefined ? integer : atLeast(minimum);
}

function oneOf(choices: string[], text: string): string {
  if (!choices.includes(text)) throw new InvalidArgumentError(`Allowed choices are ${choices.join(", ")}.`);
  return text;
}

/** Nearly every fraction that Muster takes is money, so a dollar sign may come first. */
function amount(text: string): number {
  if (!/^\$?\d*\.?\d+$/.test(text.trim())) throw new InvalidArgumentError("It must be an amount, such as 5 or 0.50.");
  return Number(text.replace("$", ""));
}

function numberIfDigits(text: string): number | string {
  return /^\d{1,15}$/.test(text) ? Number(text) : text;
}
