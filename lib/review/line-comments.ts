import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip, formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";

const MAX_COMMENTS = 200;
const QUOTED_CHARACTERS = 300;

export const lineComments = z
  .array(
    z.strictObject({
      path: field.path,
      line: z.int().positive(),
      side: z.enum(["old", "new"]).default("new").describe("A removed line is on the old side"),
      body: field.requiredNote,
      quote: field.note.optional().describe("The text of the line"),
    }),
  )
  .max(MAX_COMMENTS)
  .default([]);

/** The reason and the line comments as one comment, so that the maker gets them together. */
export function composeRequest(reason: string | undefined, comments: z.output<typeof lineComments>): string {
  const places = comments
    .toSorted((a, b) => a.path.localeCompare(b.path, "en") || a.line - b.line)
    .flatMap(({ path, line, side, body, quote }) => [
      `${codeSpan(`${path}:${line}`)}${side === "old" ? " (a removed line)" : ""}`,
      quote?.trim() && `> ${codeSpan(clip(quote.trim(), QUOTED_CHARACTERS))}`,
      body,
    ]);
  const text = [reason, ...places].filter((part) => part?.trim()).join("\n\n");
  if (text === "")
    throw new Refusal("invalid", "reason must not be blank without a line comment.", { field: "reason" });
  if (Buffer.byteLength(text) > LIMITS.noteBytes) {
    throw new Refusal("too_large", `The comments together are over the limit of ${formatBytes(LIMITS.noteBytes)}.`);
  }
  return text;
}

/** Markdown that shows the text as it is, on one line. */
export function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  const pad = longest > 0 ? " " : "";
  return fence + pad + text.replace(/[\r\n]+/g, " ") + pad + fence;
}
