import { z } from "zod";
import { STATUSES } from "../statuses";

export const QUERY_CHARACTERS = 500;

const markedText = z.array(z.object({ text: z.string(), match: z.boolean() })).describe("Plain text, in pieces");
export type MarkedText = z.output<typeof markedText>;

export const searchHit = z.object({
  id: z.string(),
  board: z.string(),
  title: z.string(),
  title_parts: markedText,
  status: z.enum(STATUSES),
  assignee: z.string().nullable(),
  snippet: z.object({ source: z.enum(["body", "comment", "handoff"]), parts: markedText }).nullable(),
});
export type SearchHit = z.output<typeof searchHit>;
