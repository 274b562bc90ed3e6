// Hermes' tables have no constraints, so any column may hold any type.
import * as field from "@/lib/model/fields";
import { clip } from "@/lib/model/format";
import { canonicalJson } from "@/lib/model/json";
import { sha256 } from "@/lib/platform/system/random";

export type Mapping = Record<string, unknown>;

/** Who did what Hermes recorded no name for. */
export const HERMES = "hermes";

const LAST_SECOND = 99_999_999_999;

export function keyOf(name: string): string {
  return `${HERMES}:${name}`;
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function text(value: unknown): string | null {
  if (typeof value !== "string" && typeof value !== "number" && !Buffer.isBuffer(value)) return null;
  return String(value).replace(/[\0\p{Cs}]/gu, "\uFFFD");
}

/** One short line. */
export function label(value: unknown, maxLength = 200): string | null {
  const line = text(value)?.replace(/\p{Cc}+/gu, " ");
  return clip(line?.trim() ?? "", maxLength) || null;
}

export function name(value: unknown): string | null {
  return label(value, 64)?.toLowerCase() ?? null;
}

export function whole(value: unknown, least = -(2 ** 31)): number | null {
  const number = Math.trunc(Number(label(value) ?? Number.NaN));
  return number >= least && number < 2 ** 31 ? number : null;
}

export function time(value: unknown): Date | null {
  const written = label(value);
  if (written === null) return null;
  const number = /^\d{4}-\d\d-\d\d[T ]/.test(written) ? isoSeconds(written) : Number(written);
  // Scripts that write to the board themselves sometimes store milliseconds.
  const seconds = Math.floor(number > LAST_SECOND ? number / 1000 : number);
  return seconds >= 0 && seconds <= LAST_SECOND ? new Date(seconds * 1000) : null;
}

/** With no offset it is UTC, as SQLite's own `datetime()` writes it. */
function isoSeconds(written: string): number {
  return Date.parse(written.replace(" ", "T") + (/(Z|[+-]\d\d:?\d\d)$/.test(written) ? "" : "Z")) / 1000;
}

export function parsed(value: unknown): unknown {
  try {
    return JSON.parse(text(value) ?? "null");
  } catch {
    return undefined;
  }
}

/** A JSON column. What is no object within Muster's limits is kept as its text, under `raw`. */
export function object(value: unknown): Mapping | null {
  const json = parsed(value || null);
  if (json === null) return null;
  return isMapping(json) && field.metadata.safeParse(json).success ? json : { raw: text(value) };
}

export function digestOf(...parts: unknown[]): string {
  return sha256(canonicalJson(parts)).slice(0, 16);
}
