import { messageOf, Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import type { Redactor } from "@/lib/model/redact";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import type { Model } from "@/lib/platform/db";
import { addressOf } from "./store";

export interface FailureFacts {
  /** What the question cost. Absent if it was not paid for. */
  usage?: ModelUsage;
  /** The same question to the same model would end the same way. */
  isLasting?: boolean;
  /** How long the provider has asked to be left alone. */
  waitSeconds?: number;
  /** The question was not sent, because such a wait is not over. */
  isUnasked?: boolean;
}

/** A question got no answer that can be used. */
export class ModelFailure extends Refusal {
  constructor(
    model: Model,
    cause: string,
    readonly facts: FailureFacts = {},
    code: "unavailable" | "rate_limited" = "unavailable",
  ) {
    super(code, `The model "${model.name}" ${cause}`);
  }
}

/** The model answered, and was paid for it, but not with what was asked. */
export function unusableAnswer(model: Model, problem: string, usage: ModelUsage): ModelFailure {
  return new ModelFailure(model, `gave an answer that cannot be used: ${problem}`, { usage });
}

export function factsOf(error: unknown): FailureFacts {
  return error instanceof ModelFailure ? error.facts : {};
}

export const FILTERED = "gave no answer, because its provider's content filter stopped it.";
export const WIDEN_CONTEXT =
  "Give it a context of 40,000 tokens or more (in Ollama, with OLLAMA_CONTEXT_LENGTH), or choose another model.";

/** Says why a request failed, and what to check. */
export function explainFailure(model: Model, error: unknown, redactor: Redactor, facts: FailureFacts): ModelFailure {
  const { statusCode: status, responseBody = "" } = error as { statusCode?: number; responseBody?: string };
  const said = firstLine(redactor.text(messageOf(error)), 300);
  const failure = (cause: string, isLasting = false): ModelFailure =>
    new ModelFailure(model, cause, { ...facts, isLasting });
  if (status === 429) return new ModelFailure(model, `is rate-limited (HTTP 429): ${said}`, facts, "rate_limited");
  if (status === undefined) return failure(`could not be reached at ${addressOf(model)}: ${said}`);
  if (status === 400 && /content.?(filter|policy)/i.test(responseBody)) return failure(FILTERED, true);
  if (status === 400 && /context.(length|window|size)|prompt is too long/i.test(responseBody))
    return failure(`has no room for the prompt (${said}). ${WIDEN_CONTEXT}`, true);
  if (status === 401 || status === 403) {
    const key = model.keyVariable ? `the key in ${model.keyVariable}` : "a request without a key";
    return failure(`refused ${key} (HTTP ${status}).`);
  }
  if (status < 300) return failure(`did not answer as the ${model.api} API does. Check its address.`);
  const hint = status < 400 || status === 404 ? " Check its address and its model id." : "";
  return failure(`answered HTTP ${status} (${said}).${hint}`);
}
