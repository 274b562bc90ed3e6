import { z } from "zod";
import { checkView, VERDICTS } from "../checks";
import { runView } from "./history";

const turnView = z.object({
  number: z.int(),
  reason: z.string().nullable().describe("Why a further turn was taken"),
  tool_calls: z.int(),
  failed_calls: z.int(),
  tools: z.array(z.object({ text: z.string(), failed: z.boolean() })).describe("The last 100 calls and failures"),
});
export type TurnView = z.output<typeof turnView>;

export const stepsView = z.object({
  run: runView,
  turns: z.array(turnView).describe("Read from the log"),
  partial: z.boolean().describe("The log is long, and only the calls in its last 2 MiB are counted"),
  gates: z.array(checkView).describe("Of every hand-off of the run, oldest first"),
  verdicts: z.array(z.object({ id: z.int(), verdict: z.enum(VERDICTS), reason: z.string(), model: z.string() })),
});
export type StepsView = z.output<typeof stepsView>;
