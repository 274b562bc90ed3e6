import { decodeText } from "@/lib/model/decode";
import { messageOf, Refusal } from "@/lib/model/errors";
import type { Metadata } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { usageError } from "../options";

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|[[\]{}]/g;

/** Reads a JSON object. A whole number that a double would round, such as a 64-bit id, is kept as text. */
export function parseMetadata(raw: string, warn: (message: string) => void): Metadata {
  const text = decodeText(Buffer.from(raw), "The metadata");
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw usageError(`The metadata is not JSON: ${messageOf(error)}`);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw usageError('The metadata must be a JSON object, such as {"tests": 12}.');
  }
  let depth = 0;
  const exact = text.replace(TOKENS, (token) => {
    if (token === "[" || token === "{") depth += 1;
    if (token === "]" || token === "}") depth -= 1;
    // Checked here as well as by the operation, because a deep enough value cannot even be sent.
    if (depth > LIMITS.jsonDepth) {
      throw new Refusal("too_large", `The metadata is nested deeper than the limit of ${LIMITS.jsonDepth} levels.`);
    }
    if (!/^-?\d+$/.test(token) || Number.isSafeInteger(Number(token))) return token;
    warn(`${token} in the metadata is too large to keep exactly as a number, so it is kept as text.`);
    return `"${token}"`;
  });
  return JSON.parse(exact);
}
