import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import type { App } from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";
import { withDeadline } from "@/lib/platform/system/deadline";
import { type Completion, complete, explainFailure } from "./complete";
import { jsonObjectsIn } from "./find-json";
import { keyOf } from "./store";

const DEFAULT_TIMEOUT_MS = 180_000;
const TOKENS_PER_PRICE = 1_000_000;

export interface ModelQuestion<Value> {
  instructions: string;
  prompt: string;
  /** Parses the answer. The model is shown this schema, as JSON Schema, unless there is a `form`. */
  schema: z.ZodType<Value>;
  /**
   * A stricter shape to ask for, with every key required. An endpoint that can enforce a shape is told to enforce this
   * one.
   */
  form?: z.ZodType;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface ModelAnswer<Value> {
  value: Value;
  usage: ModelUsage;
}

/** The model answered, and was paid for it, but not with what was asked. */
export class UnusableAnswer extends Refusal {
  constructor(
    model: Model,
    problem: string,
    readonly usage: ModelUsage,
  ) {
    super("unavailable", `The model "${model.name}" gave an answer that cannot be used: ${problem}`);
  }
}

/** Asks a model for one JSON object. It waits on the network, so never call it inside a transaction. */
export async function askForJson<Value>(
  app: App,
  model: Model,
  { instructions, prompt, schema, form, timeoutMs = DEFAULT_TIMEOUT_MS, signal }: ModelQuestion<Value>,
): Promise<ModelAnswer<Value>> {
  const key = keyOf(app, model);
  if (model.keyVariable && !key) {
    throw new Refusal(
      "unavailable",
      `The model "${model.name}" has no key: set ${model.keyVariable} in the server's environment, and restart it.`,
    );
  }
  const redactor = app.redactor.with(key ? [key] : []);
  const shape = z.toJSONSchema(form ?? schema, { io: "input" });
  const seconds = timeoutMs / 1000;
  const late = (): Error => new Refusal("unavailable", `The model "${model.name}" did not answer within ${seconds} s.`);
  const completion = await withDeadline(app.clock, { seconds, signal, late }, (abortSignal) =>
    complete(model, key, {
      system: `${instructions}\n\nAnswer with one JSON object and nothing else. Its schema:\n${JSON.stringify(shape)}`,
      prompt: app.redactor.text(prompt),
      shape: form && shape,
      abortSignal,
    }).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw explainFailure(model, error, redactor);
    }),
  );

  const usage = usageOf(model, completion);
  if (completion.cutOff) throw new UnusableAnswer(model, "it was cut off at the model's output limit.", usage);
  // A model that thinks aloud gives its answer last.
  const results = jsonObjectsIn(completion.text)
    .reverse()
    .map((found) => schema.safeParse(app.redactor.value(found)));
  const fitting = results.find((result) => result.success);
  if (fitting) return { value: fitting.data, usage };
  const issue = results[0]?.error?.issues[0];
  const problem = issue
    ? `${issue.path.join(".") || "the object"}: ${issue.message}`
    : `it holds no JSON object ("${firstLine(redactor.text(completion.text), 120)}")`;
  throw new UnusableAnswer(model, `${problem}.`, usage);
}

function usageOf({ inputPrice, outputPrice }: Model, { inputTokens, outputTokens }: Completion): ModelUsage {
  const known = inputPrice !== null && outputPrice !== null && inputTokens !== null && outputTokens !== null;
  return {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cost_usd: known ? (inputTokens * inputPrice + outputTokens * outputPrice) / TOKENS_PER_PRICE : null,
  };
}
