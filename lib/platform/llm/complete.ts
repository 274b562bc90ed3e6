import type { JSONValue, LanguageModel } from "ai";
import { messageOf } from "@/lib/model/errors";
import { ANTHROPIC_OUTPUT_TOKENS } from "@/lib/model/orchestration";
import type { Model } from "@/lib/platform/db";
import { fetchTrusted } from "@/lib/platform/net/client";
import { type Receipt, readReceipt } from "./receipt";
import { addressOf } from "./store";

/** For an older model that refuses the default. */
const MODEST_OUTPUT_TOKENS = 8192;

export interface Completion extends Receipt {
  text: string;
  /** Set if the request failed. It may have been paid for all the same. */
  error?: unknown;
  retryAfter?: string | null;
}

interface CompletionRequest {
  system: string;
  prompt: string;
  /** A JSON Schema to hold the answer to, where the endpoint can. */
  shape?: object;
  abortSignal: AbortSignal;
}

interface Attempt extends CompletionRequest {
  limit?: number;
  /** OpenAI's thinking models refuse `max_tokens`, which is the only name that many other servers know. */
  hasNewName?: boolean;
}

/** One question. It is sent again only in a plainer form, after an endpoint has refused its form. */
export async function complete(model: Model, key: string | undefined, request: CompletionRequest): Promise<Completion> {
  const limit = model.maxOutputTokens ?? (model.api === "anthropic" ? ANTHROPIC_OUTPUT_TOKENS : undefined);
  let attempt: Attempt = { ...request, limit };
  for (;;) {
    const completion = await generate(model, key, attempt);
    const next = plainer(model, attempt, completion);
    if (!next) return completion;
    attempt = next;
  }
}

function plainer(model: Model, attempt: Attempt, { error, usage }: Completion): Attempt | null {
  const status = (error as { statusCode?: number } | undefined)?.statusCode;
  if ((status !== 400 && status !== 422) || usage) return null;
  const said = messageOf(error);
  if (model.api === "anthropic") {
    const isTooHigh = model.maxOutputTokens === null && attempt.limit !== MODEST_OUTPUT_TOKENS;
    return isTooHigh && said.includes("max_tokens") ? { ...attempt, limit: MODEST_OUTPUT_TOKENS } : null;
  }
  if (attempt.limit && !attempt.hasNewName && said.includes("max_completion_tokens"))
    return { ...attempt, hasNewName: true };
  return attempt.shape ? { ...attempt, shape: undefined } : null;
}

/** The SDK is loaded here, so that a process which asks no model never pays for it. */
async function generate(
  model: Model,
  key: string | undefined,
  { shape, limit, hasNewName, ...request }: Attempt,
): Promise<Completion> {
  const { generateText } = await import("ai");
  // The SDK would print its warnings among the CLI's output.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  let heard: Omit<Completion, "text"> = {};
  const listening: typeof fetchTrusted = async (...sent) => {
    const response = await fetchTrusted(...sent);
    const body = response.clone().json();
    heard = { ...readReceipt(model, await body.catch(() => null)), retryAfter: response.headers.get("retry-after") };
    return response;
  };
  const format = { type: "json_schema", json_schema: { name: "answer", strict: true, schema: shape as JSONValue } };
  try {
    const { text } = await generateText({
      ...request,
      model: await connect(model, key, listening),
      maxOutputTokens: hasNewName ? undefined : limit,
      maxRetries: 0,
      // The SDK's own structured output would throw away an answer that has prose around it.
      providerOptions: {
        muster: { ...(shape && { response_format: format }), ...(hasNewName && { max_completion_tokens: limit }) },
      },
    });
    return { ...heard, text };
  } catch (error) {
    request.abortSignal.throwIfAborted();
    return { ...heard, text: "", error };
  }
}

async function connect(model: Model, apiKey: string | undefined, fetch: typeof fetchTrusted): Promise<LanguageModel> {
  const settings = { baseURL: addressOf(model), fetch };
  if (model.api === "anthropic") {
    // Given no key at all, the SDK would take one from a variable of its own choosing.
    return (await import("@ai-sdk/anthropic")).createAnthropic({ ...settings, apiKey: apiKey ?? "" })(model.modelId);
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ ...settings, apiKey, name: "muster" })(model.modelId);
}
