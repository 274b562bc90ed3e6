import { z } from "zod";
import { SYSTEM } from "@/lib/model/access";
import { retryAfter } from "@/lib/model/backoff";
import { firstLine, formatAge } from "@/lib/model/format";
import type { Redactor } from "@/lib/model/redact";
import { addSeconds, DAY_SECONDS } from "@/lib/model/time";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import { type App, inWriteTransaction } from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";
import { withDeadline } from "@/lib/platform/system/deadline";
import { type Completion, complete } from "./complete";
import { explainFailure, FILTERED, ModelFailure, unusableAnswer, WIDEN_CONTEXT } from "./failures";
import { jsonObjectsIn } from "./find-json";
import { keyOf } from "./store";
import { wasTruncated } from "./truncation";

const DEFAULT_TIMEOUT_MS = 180_000;
/** A server that cuts a prompt to fit counts no more tokens with this at its end. Any other does. */
const LONGER = "\n\nThat is all. Now give your answer, as one JSON object.";
const UNKNOWN_USAGE: ModelUsage = { input_tokens: null, output_tokens: null, cost_usd: null };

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
  /** The id that the answer itself gives. */
  answeredBy?: string;
}

/**
 * Asks a model for one JSON object, or throws a `ModelFailure`. It waits on the network, so never call it inside a
 * transaction.
 */
export async function askForJson<Value>(
  app: App,
  model: Model,
  { instructions, prompt: given, schema, form, timeoutMs = DEFAULT_TIMEOUT_MS, signal }: ModelQuestion<Value>,
): Promise<ModelAnswer<Value>> {
  const key = keyOf(app, model);
  if (model.keyVariable && !key)
    throw new ModelFailure(model, `has no key: set ${model.keyVariable} in the server's environment, and restart it.`);
  requireRested(app, model);
  const redactor = app.redactor.with(key ? [key] : []);
  const shape = z.toJSONSchema(form ?? schema, { io: "input" });
  const system = `${instructions}\n\nAnswer with one JSON object and nothing else. Its schema:\n${JSON.stringify(shape)}`;
  const prompt = app.redactor.text(given);
  const seconds = timeoutMs / 1000;
  // A provider bills for an answer that nobody waited for.
  const late = (): Error => new ModelFailure(model, `did not answer within ${seconds} s.`, { usage: UNKNOWN_USAGE });
  const ask = (ending = ""): Promise<Completion> =>
    withDeadline(app.clock, { seconds, signal, late }, (abortSignal) =>
      complete(model, key, { system, prompt: prompt + ending, shape: form && shape, abortSignal }),
    );
  const sent = `${system}\n${prompt}`;
  const first = await ask();
  const isInDoubt = model.api === "openai" && wasTruncated(sent, first.usage?.input_tokens ?? 0) === "maybe";
  const completion = isInDoubt ? await ask(LONGER) : first;

  const paid = isInDoubt ? together(first.usage, completion.usage) : completion.usage;
  const usage = paid ?? UNKNOWN_USAGE;
  const cause = lastingCause(model, completion, sent, redactor);
  if (cause) throw new ModelFailure(model, cause, { usage, isLasting: true });
  if (completion.error !== undefined) {
    const waitSeconds = await noteWait(app, model, completion);
    throw explainFailure(model, completion.error, redactor, { usage: paid, waitSeconds });
  }
  // A model that thinks aloud gives its answer last.
  const results = jsonObjectsIn(completion.text)
    .reverse()
    .map((found) => schema.safeParse(app.redactor.value(found)));
  const fitting = results.find((result) => result.success);
  if (fitting) return { value: fitting.data, usage, answeredBy: completion.modelId };
  const issue = results[0]?.error?.issues[0];
  const problem = issue
    ? `${issue.path.join(".") || "the object"}: ${issue.message}`
    : `it holds no JSON object ("${firstLine(redactor.text(completion.text), 120)}")`;
  throw unusableAnswer(model, `${problem}.`, usage);
}

function together(first?: ModelUsage, second?: ModelUsage): ModelUsage | undefined {
  if (!first || !second) return first ?? second;
  const sum = (key: keyof ModelUsage): number | null =>
    first[key] === null || second[key] === null ? null : first[key] + second[key];
  return { input_tokens: sum("input_tokens"), output_tokens: sum("output_tokens"), cost_usd: sum("cost_usd") };
}

/** Why an answer counts for nothing, whatever it says, and would again. */
function lastingCause(
  model: Model,
  { stop, refusal, usage }: Completion,
  sent: string,
  redactor: Redactor,
): string | null {
  const count = (tokens: number): string => tokens.toLocaleString("en");
  const read = usage?.input_tokens ?? 0;
  if (model.api === "openai" && wasTruncated(sent, read) !== "no")
    return `read only ${count(read)} tokens of a prompt of ${count(sent.length)} characters, so its server has cut the prompt. ${WIDEN_CONTEXT}`;
  if (refusal || stop === "refusal")
    return `refused to answer${refusal ? ` ("${firstLine(redactor.text(refusal), 200)}")` : ""}.`;
  if (stop?.startsWith("content_filter")) return FILTERED;
  if (stop === "model_context_window_exceeded") return `ran out of context while it answered. ${WIDEN_CONTEXT}`;
  if (stop !== "length" && stop !== "max_tokens") return null;
  const after = usage?.output_tokens ? `, after ${count(usage.output_tokens)} tokens` : "";
  return `was cut off at its output limit${after}. Thinking counts toward that. Raise it in Settings, or with \`muster models set ${model.name} --max-output-tokens N\`.`;
}

/** The wait is stored with the model, so that it holds for every caller, and across a restart. */
async function noteWait(app: App, { name }: Model, completion: Completion): Promise<number | undefined> {
  const asked = retryAfter(completion.retryAfter, app.clock.now());
  if (asked === undefined) return undefined;
  const seconds = Math.min(asked, DAY_SECONDS);
  await inWriteTransaction({ app, actor: SYSTEM }, ({ db, now }) =>
    db.model.updateMany({ where: { name }, data: { retryAt: addSeconds(now, seconds) } }),
  );
  return seconds;
}

function requireRested({ clock }: App, model: Model): void {
  const waitSeconds = Math.ceil((Number(model.retryAt) - clock.now().getTime()) / 1000);
  if (model.retryAt === null || waitSeconds <= 0) return;
  const cause = `is rate-limited: its provider has asked for a wait, of which ${formatAge(waitSeconds)} is left.`;
  throw new ModelFailure(model, cause, { waitSeconds, isUnasked: true }, "rate_limited");
}
