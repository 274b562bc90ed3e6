import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { messageOf, Refusal } from "@/lib/model/errors";
import { parseDuration } from "@/lib/model/time";

export function usageError(message: string): Refusal {
  return new Refusal("invalid", message);
}

export function integer(text: string): number {
  if (!/^[+-]?\d{1,15}$/.test(text.trim())) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function atLeast(minimum: number): (text: string) => number {
  return (text) => {
    if (integer(text) < minimum) throw new InvalidArgumentError(`It must be at least ${minimum}.`);
    return integer(text);
  };
}

export function seconds(text: string): number {
  const value = /^\d*\.\d+$/.test(text) ? Number(text) : parseDuration(text);
  if (value === null) throw new InvalidArgumentError("Write it like 300, 90s, 30m, 2h or 1d.");
  return value;
}

/** For an option that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** For an option that takes `a,b`, or is given several times, or `none` for an empty list. */
export function list(text: string, earlier: string[] = []): string[] {
  const items = text.split(",").map((item) => item.trim());
  return [...earlier, ...(text === "none" ? [] : items.filter(Boolean))];
}

/** Lets an option take `none`. Commander does not keep a null, so `nullIfNone` makes it one afterwards. */
export function orNone<Value>(parse: (text: string) => Value): (text: string) => Value | "none" {
  return (text) => (text === "none" ? "none" : parse(text));
}

export function nullIfNone<Value>(value: Value | "none"): Value | null {
  return typeof value === "string" && /^(none|null|-|)$/i.test(value) ? null : (value as Value);
}

export function runIdOption(): Option<"--run-id <id>", undefined, undefined, number> {
  return new Option("--run-id <id>", "refuse unless this is the card's open run").argParser(atLeast(1));
}

export function noWaitOption(): Option<"--no-wait"> {
  return new Option("--no-wait", "return at once, instead of waiting for the hand-off's checks");
}

export function idsOption(): Option<"--ids <ids...>"> {
  return new Option("--ids <ids...>", "further cards to do the same to");
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It must be JSON: ${messageOf(error)}`);
  }
}
