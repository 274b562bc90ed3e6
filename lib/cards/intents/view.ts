import { z } from "zod";
import { epoch } from "@/lib/model/time";
import type { Intent } from "@/lib/platform/db";

export const intentView = z
  .object({
    task_id: z.string(),
    key: z.string(),
    description: z.string().nullable(),
    run_id: z.int().nullable().describe("The run that began it"),
    begun_by: z.string(),
    begun_at: z.int(),
    finished_at: z.int().nullable().describe("Null while its outcome is unknown"),
    result: z.string().nullable(),
  })
  .meta({ id: "Intent" });
export type IntentView = z.output<typeof intentView>;

export function toIntentView(intent: Intent): IntentView {
  return {
    task_id: intent.cardId,
    key: intent.key,
    description: intent.description,
    run_id: intent.runId,
    begun_by: intent.begunBy,
    begun_at: epoch(intent.begunAt),
    finished_at: intent.finishedAt && epoch(intent.finishedAt),
    result: intent.result,
  };
}
