import type { Shape } from "./schema";

export type Arguments = Record<string, unknown>;

/**
 * Reads arguments as models really send them: null or "" for what they leave out, and JSON, numbers and booleans
 * as text. Whatever still does not fit is passed on, for the operation to name.
 */
export function tidyArguments(given: Arguments, { properties = {}, required = [] }: Shape): Arguments {
  const kept = Object.entries(given)
    .map(([key, value]) => [key, tidy(value, properties[key])] as const)
    .filter(([key, value]) => required.includes(key) || (value !== null && value !== ""));
  return Object.fromEntries(kept);
}

function tidy(given: unknown, shape: Shape = {}): unknown {
  if (shape.type === "string" && given !== null && typeof given !== "string") return JSON.stringify(given);
  const value = typeof given === "string" && given !== "" ? fromText(given, shape) : given;
  if (Array.isArray(value)) return shape.items ? value.map((item) => tidy(item, shape.items)) : value;
  if (typeof value === "object" && value !== null && shape.properties) return tidyArguments({ ...value }, shape);
  return value;
}

function fromText(text: string, { type }: Shape): unknown {
  if (type === undefined || type === "string") return text;
  if (type === "boolean" && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  const parsed = parseJson(text);
  if (type === "array") return Array.isArray(parsed) || parsed === null ? parsed : [text];
  return parsed;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
