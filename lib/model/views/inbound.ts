import { z } from "zod";
import { artifactView } from "./history";

const OPEN_STATES = ["submitted", "working", "input-required"] as const;
export const INBOUND_STATES = [...OPEN_STATES, "completed", "canceled", "rejected"] as const;
export type InboundState = (typeof INBOUND_STATES)[number];

export function hasEnded(state: InboundState): boolean {
  return !OPEN_STATES.some((open) => open === state);
}

export const inboundView = z
  .object({
    id: z.string(),
    board: z.string(),
    context_id: z.string(),
    state: z.enum(INBOUND_STATES),
    words: z.string().describe("The question, or else where the card stands"),
    since: z.iso.datetime(),
    messages: z
      .array(z.object({ id: z.string(), excerpt: z.string(), question: z.string().nullable() }))
      .describe("The caller's last messages to it, each with the question that it answered"),
    outcome: z
      .object({
        text: z.string(),
        metadata: z.record(z.string(), z.unknown()).nullable(),
        files: z.array(artifactView),
      })
      .nullable()
      .describe("Null until the card is done"),
  })
  .meta({ id: "Inbound", description: "A card, as an A2A client sees it" });
export type InboundView = z.output<typeof inboundView>;
