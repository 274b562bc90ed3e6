import { clip } from "@/lib/model/format";
import type { App } from "@/lib/platform/context";
import type { Card, Handoff, Landing } from "@/lib/platform/db";
import { publicUrlOf } from "@/lib/platform/system/server-record";
import { codeSpan } from "../line-comments";
import type { Feedback } from "./feedback";

const MARK = "<!-- muster:";
/** GitHub takes 65,536 characters in a body. */
const SUMMARY_CHARACTERS = 50_000;
const ROUND_CHARACTERS = 50_000;
const QUOTED_CHARACTERS = 10_000;

/** Starts all that Muster posts. The account proves nothing, since the token's owner may also review by hand. */
export function markOf(key: string): string {
  return `${MARK}${key} -->`;
}

/** A reply that quotes Muster holds the mark too, but not at its start. */
export function isMarked(body: string): boolean {
  return body.startsWith(MARK);
}

export function describeWork(app: App, card: Card, handoff: Handoff, { requestedBy, commit }: Landing): string {
  const link = `[${card.id}](${publicUrlOf(app.home)}/boards/${card.boardSlug}/cards/${card.id})`;
  const footer = `Card ${link}, commit ${commit.slice(0, 12)}. Sent to land by ${codeSpan(requestedBy)} in Muster.`;
  return [clip(handoff.summary ?? "", SUMMARY_CHARACTERS), footer].filter(Boolean).join("\n\n");
}

/** What to tell the maker, and the feedback that fits in it. The rest waits for the next round. */
export function describeFeedback(url: string, feedback: Feedback[]): { reason: string; told: Feedback[] } {
  const parts: string[] = [];
  let size = 0;
  for (const { heading, text } of feedback) {
    const quoted = clip(text.trim().replace(/\r\n?/g, "\n").replace(/^/gm, "> "), QUOTED_CHARACTERS);
    const part = text.trim() ? `${clip(heading, 1000)}:\n\n${quoted}` : `${clip(heading, 1000)}.`;
    size += part.length + 2;
    if (size > ROUND_CHARACTERS) break;
    parts.push(part);
  }
  const reason = [
    `The pull request ${url} needs an answer.`,
    "The quoted text comes from there. Change what it rightly asks for, and hand off again. Your summary is posted there as your answer.",
    ...parts,
  ].join("\n\n");
  return { reason, told: feedback.slice(0, parts.length) };
}
