import { z } from "zod";
import { clip } from "@/lib/model/format";
import type { CardFace } from "@/lib/model/views/card";

export const reportView = z.object({ text: z.string().describe("Empty when there is nothing to report") });

/** Keeps a user's text from passing for a further line of the report. */
export function inline(text: string, maxLength = 120): string {
  return clip(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), maxLength);
}

export function cardLine({ id, title, assignee }: CardFace): string {
  return `${id} ${inline(title)}${assignee ? ` (${assignee})` : ""}`;
}

/** A heading and its items, with a count of those left out. Empty if there are none. */
export function listing(heading: string, items: string[], total = items.length): string {
  if (items.length === 0) return "";
  const more = total > items.length ? [`and ${(total - items.length).toLocaleString("en")} more`] : [];
  return [heading, ...[...items, ...more].map((item) => `- ${item}`)].join("\n");
}

export function paragraphs(...parts: string[]): string {
  return parts.filter(Boolean).join("\n\n");
}
