import type { Verdict } from "@/lib/model/checks";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import type { App } from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";
import { askForJson } from "@/lib/platform/llm";
import { answerForm, answerSchema } from "./answer";
import type { JudgeBrief } from "./brief";
import { criteriaOf } from "./criteria";
import { INSTRUCTIONS, promptFor } from "./prompt";
import { toVerdict } from "./verdict";

/** Long enough for a model to think for the whole of its output limit. */
export const JUDGE_SECONDS = 600;

/** Throws a Refusal if the model is down, slow or answers nonsense: none of those is a verdict. */
export async function askJudge(
  app: App,
  model: Model,
  whole: JudgeBrief,
  signal?: AbortSignal,
): Promise<{ verdict: Verdict; usage: ModelUsage; answeredBy?: string }> {
  // Secrets are redacted before anything is cut, since half of a secret would not be recognised.
  const brief = app.redactor.value(whole);
  const criteria = criteriaOf(brief);
  const prompt = promptFor(brief, criteria);
  const { value, ...receipt } = await askForJson(app, model, {
    instructions: INSTRUCTIONS,
    prompt,
    form: answerForm(criteria.length),
    schema: answerSchema(prompt),
    timeoutMs: JUDGE_SECONDS * 1000,
    signal,
  });
  return { verdict: toVerdict(value, criteria, brief.processes), ...receipt };
}
