import type { z } from "zod";
import { Refusal } from "@/lib/model/errors";

/** Validates an operation's input, and names the first field at fault in plain words. */
export function parseInput(schema: z.ZodType, raw: unknown): unknown {
  const parsed = schema.safeParse(raw ?? {}, { error: describe });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.join(".") || undefined;
  const unknown = issue?.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]].join(".") : undefined;
  const overLimit = issue?.code === "custom" && issue.params?.overLimit === true;
  throw new Refusal(overLimit ? "too_large" : "invalid", `${field ?? "The input"} ${issue?.message}.`, {
    field: unknown ?? field,
  });
}

const KINDS: Record<string, string> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

const UNITS: Record<string, string> = { string: " characters", array: " items" };

function describe(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is required" : `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "too_big":
      return `is over the limit of ${issue.maximum}${UNITS[issue.origin] ?? ""}`;
    case "too_small":
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${UNITS[issue.origin] ?? ""}`;
    case "unrecognized_keys":
      return `has no field named ${issue.keys.slice(0, 5).join(", ")}`;
    case "invalid_key":
      return issue.issues[0]?.message ?? "is not a valid name";
    default:
      return "is not valid";
  }
}
