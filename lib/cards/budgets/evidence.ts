import { cardJson } from "@/lib/model/json-columns";
import type { Card } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/system/random";

const DIGESTS_KEPT = 100;

/** As in the name of the log that npm points to when it fails. */
const FILE_STAMP = /\b\d{4}-\d\d-\d\dt\d\d[_-]\d\d[_-]\d\d(?:[_.-]\d{1,9})?z?/g;
const DATE = /\b\d{4}-\d\d-\d\d(?:t(?=\d))?/g;
const TIME_OF_DAY = /(?<![\d:])\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[ap]m\b|z\b|[+-]\d\d:?\d\d)?/g;
const DURATION =
  /\b(?:\d{1,12}(?:\.\d{1,9})? ?(?:[nµum]?s|m|h|secs?|mins?|(?:millisecond|second|minute|hour)s?) ?){1,4}\b/g;
const TIME_KEY = /duration|elapsed|timestamp|_at$|_ms$|[a-z](?:At|Ms)$/;

type Progress = Pick<Card, "idleRounds" | "evidenceSeen">;

/** Counts the rounds in a row whose evidence has been seen before. Going back to an earlier state is nothing new. */
export function noteEvidence(card: Progress, evidence: unknown): Progress {
  const digest = digestOf(evidence);
  const seen = cardJson.evidenceSeen.read(card);
  if (seen.includes(digest)) return { idleRounds: card.idleRounds + 1, evidenceSeen: card.evidenceSeen };
  return { idleRounds: 0, evidenceSeen: cardJson.evidenceSeen.write([...seen, digest].slice(-DIGESTS_KEPT)) };
}

/**
 * A digest that ignores times, durations, case and spacing, so that the same output at another time has the same
 * digest.
 */
export function digestOf(value: unknown): string {
  return sha256(JSON.stringify(essence(value)) ?? "").slice(0, 16);
}

/** Leaves out what differs each time that the same thing is done again. */
function essence(value: unknown): unknown {
  if (typeof value === "string") {
    const text = value.toLowerCase().replace(/\s+/g, " ").replace(FILE_STAMP, " ");
    return text.replace(DATE, " ").replace(TIME_OF_DAY, " ").replace(DURATION, "").replaceAll(" ", "");
  }
  if (Array.isArray(value)) return value.map(essence);
  if (typeof value !== "object" || value === null) return value;
  return Object.entries(value)
    .filter(([key, item]) => item !== undefined && !TIME_KEY.test(key))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, item]) => [key, essence(item)]);
}
