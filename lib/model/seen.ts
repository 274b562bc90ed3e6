// What a write's sender saw, and what has become of it. The server and the pages share these rules.
import { clip } from "./format";
import { canonicalJson } from "./json";
import type { CardFace, CardView } from "./views/card";

/** Some of the fields of a thing's JSON. */
export type Seen = Readonly<Record<string, unknown>>;

export interface Change {
  field: string;
  saw: unknown;
  now: unknown;
}

export const QUOTED_CHARACTERS = 200;

/** The fields of `seen` that no longer hold. Inside an object, too, only the keys that were seen count. */
export function changesSince(seen: Seen, facts: Seen): Change[] {
  return Object.entries(seen)
    .filter(([field, saw]) => saw !== undefined && !stillHolds(saw, facts[field]))
    .map(([field, saw]) => ({ field, saw, now: partSeen(saw, facts[field]) }));
}

function stillHolds(saw: unknown, now: unknown): boolean {
  return isSame(saw, partSeen(saw, now));
}

function partSeen(saw: unknown, now: unknown): unknown {
  if (!isRecord(saw) || !isRecord(now)) return now ?? null;
  return Object.fromEntries(Object.entries(saw).map(([key, inner]) => [key, partSeen(inner, now[key])]));
}

export function isRecord(value: unknown): value is Seen {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isSame(a: unknown, b: unknown): boolean {
  return canonicalJson(a ?? null) === canonicalJson(b ?? null);
}

/** A browser gives an empty field as "", and writes its own line ends. */
function readsTheSame(a: unknown, b: unknown): boolean {
  const plain = (value: unknown): unknown =>
    typeof value === "string" ? value.replace(/\r\n?/g, "\n") || null : value;
  return isSame(plain(a), plain(b));
}

/**
 * The fields of `wanted` that differ from each of the versions that a form has shown. Only those are its person's edits,
 * so only those are sent. An undefined field is one that the form does not show.
 */
export function editsOf<Wanted extends Seen>(wanted: Wanted, ...shown: Seen[]): Partial<Wanted> {
  const isEdited = ([field, value]: [string, unknown]): boolean =>
    value !== undefined && !shown.some((version) => readsTheSame(version[field], value));
  return Object.fromEntries(Object.entries(wanted).filter(isEdited)) as Partial<Wanted>;
}

export function pick(facts: Seen, fields: readonly string[]): Seen {
  return Object.fromEntries(fields.map((field) => [field, facts[field] ?? null]));
}

/** Where a card stands: what every move, answer and run control is about. */
export function stageOf(card: CardView | CardFace): Seen {
  const { hold } = card;
  const isFace = !("current_run_id" in card);
  // A face cuts a long reason short, and what is left would match nothing.
  const isCut = isFace && hold?.reason.endsWith("…");
  return {
    status: card.status,
    status_since: card.status_since,
    current_run_id: isFace ? (card.run?.id ?? null) : card.current_run_id,
    hold: hold ? { number: hold.number, ...(!isCut && { reason: hold.reason }) } : null,
  };
}

export function fieldLabel(field: string): string {
  return field.replaceAll(/[_.]/g, " ");
}

/** A value in a sentence. */
export function quoted(value: unknown): string {
  if (value === null || value === undefined || value === "") return "empty";
  const text = clip(typeof value === "string" ? value : JSON.stringify(value), QUOTED_CHARACTERS);
  return typeof value === "string" ? `"${text}"` : text;
}
