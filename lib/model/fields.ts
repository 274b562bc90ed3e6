import { z } from "zod";
import { clip, formatBytes } from "./format";
import { LIMITS } from "./limits";
import { parseDuration } from "./time";

/** Marks a zod issue as a limit that was passed, which surfaces report apart from bad input. */
export const OVER_LIMIT = { overLimit: true };

function fitsBytes(text: string, maxBytes: number): boolean {
  if (text.length > maxBytes) return false;
  return text.length * 3 <= maxBytes || new TextEncoder().encode(text).length <= maxBytes;
}

function limitedText(maxBytes: number): z.ZodString {
  return z.string().refine((text) => fitsBytes(text, maxBytes), {
    error: `is over the limit of ${formatBytes(maxBytes)}`,
    params: OVER_LIMIT,
  });
}

function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, depth - 1));
}

const notBlank = [(text: string): boolean => text.trim() !== "", "must not be empty"] as const;

export const cardId = z.string().trim().min(1).max(64).describe("A card's id, such as t_1a2b3c4d");

export const boardSlug = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[a-z0-9][a-z0-9_-]{0,63}$/,
    "must be 1 to 64 of the letters a to z, digits, - or _, and start with a letter or digit",
  );

/** The name of a lane or a person, since either can be an assignee. */
export const name = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.@:-]{0,63}$/u,
    "must be 1 to 64 letters, digits or _ . @ : -, with no spaces, and start with a letter or digit",
  );

export const label = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(200, "is over the limit of 200 characters")
  .regex(/^\P{Cc}*$/u, "must be one line, without control characters");

export const title = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .refine((text) => text.length <= 2 * LIMITS.titleCharacters && [...text].length <= LIMITS.titleCharacters, {
    error: `is over the limit of ${LIMITS.titleCharacters.toLocaleString("en")} characters`,
    params: OVER_LIMIT,
  });

export const body = limitedText(LIMITS.bodyBytes);
export const note = limitedText(LIMITS.noteBytes);
export const requiredNote = note.refine(...notBlank);

export const metadata = z
  .record(z.string(), z.unknown(), "must be a JSON object")
  .refine((value) => !nestsDeeperThan(value, LIMITS.jsonDepth), {
    error: `is nested deeper than the limit of ${LIMITS.jsonDepth} levels`,
    params: OVER_LIMIT,
    abort: true,
  })
  .refine((value) => fitsBytes(JSON.stringify(value), LIMITS.noteBytes), {
    error: `is over the limit of ${formatBytes(LIMITS.noteBytes)}`,
    params: OVER_LIMIT,
  });
export type Metadata = z.output<typeof metadata>;

export const priority = z.int32().describe("A larger priority goes first");
export const commit = z.string().regex(/^[0-9a-f]{40,64}$/, "must be the full hash of a commit");
export const rowId = z.int().positive();

const YEAR_SECONDS = 366 * 86_400;

export const duration = z
  .union([z.int(), z.string()], "must be seconds, or a duration such as 90s, 30m, 2h or 1d")
  .transform((value, context) => {
    const seconds = typeof value === "number" ? value : parseDuration(value);
    if (seconds !== null && seconds >= 1 && seconds <= YEAR_SECONDS) return seconds;
    const got = clip(String(value), 40);
    context.addIssue(`must be from 1 second to 1 year, written like 300, 90s, 30m, 2h or 1d (got "${got}")`);
    return z.NEVER;
  })
  .describe("Seconds, or a duration such as 90s, 30m, 2h or 1d");

const LAST_EPOCH_SECOND = 253_402_300_799;
const INSTANT_HINT = "must be seconds since the epoch, or an ISO time with its offset, such as 2030-01-31T09:00:00Z";

export const instant = z
  .union(
    [
      z.int().min(0).max(LAST_EPOCH_SECOND, INSTANT_HINT),
      z.iso.datetime({ offset: true, error: INSTANT_HINT }),
      z.iso.datetime({ offset: true, precision: -1, error: INSTANT_HINT }),
    ],
    INSTANT_HINT,
  )
  .transform((value) => new Date(typeof value === "number" ? value * 1000 : value));

export const path = z
  .string()
  .min(1, "must not be empty")
  .max(4096)
  .refine((text) => !text.includes("\0"), "must not contain a NUL character");

export const absolutePath = path.refine((text) => text.startsWith("/"), "must be an absolute path");

export const variableName = z
  .string()
  .regex(/^[A-Za-z_][A-Za-z0-9_]{0,127}$/, "must be a variable name: letters, digits and _")
  .refine((text) => !text.startsWith("MUSTER_"), "must not start with MUSTER_, which Muster sets itself");

const variableValue = limitedText(32_768).refine((text) => !text.includes("\0"), "must not contain a NUL character");

export const environment = z.record(variableName, variableValue);

/** Variables to set, or with null to remove. Those not named stay as they are. */
export const environmentPatch = z.record(variableName, variableValue.nullable());

export function patchEnvironment(
  current: Record<string, string>,
  patch: Record<string, string | null> = {},
): Record<string, string> {
  const merged = Object.entries({ ...current, ...patch });
  return Object.fromEntries(merged.filter((entry): entry is [string, string] => entry[1] !== null));
}

/** Names a card. Ids are unique over all boards, so the board is optional; when given, it must match. */
export const cardRef = { board: boardSlug.optional(), id: cardId };

/** A stale claimer that names its run is refused, instead of ending the run that replaced it. */
export const runGuard = { run_id: rowId.optional().describe("Refuse unless this is the card's open run") };
