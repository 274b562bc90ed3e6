import type { JSONValue, LanguageModel } from "ai";
import { messageOf, Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import type { ModelApi } from "@/lib/model/orchestration";
import type { Redactor } from "@/lib/model/redact";
import type { Model } from "@/lib/platform/db";
import { fetchTrusted } from "@/lib/platform/net/client";

const PROVIDER_URLS: Record<ModelApi, string> = {
  openai: "https://api.openai.com/v1",
  anthropic: "https://api.anthropic.com/v1",
};

/** Anthropic's API demands a limit. Other APIs are sent none, because they disagree on what to call it. */
const ANTHROPIC_OUTPUT_TOKENS = 8192;

export interface Completion {
  text: string;
  cutOff: boolean;
  inputTokens: number | null;
  outputTokens: number | null;
}

interface CompletionRequest {
  system: string;
  prompt: string;
  /** A JSON Schema to hold the answer to, where the endpoint can. */
  shape?: object;
  abortSignal: AbortSignal;
}

/** One request. It is repeated only without its shape, for an endpoint that refuses to take one. */
export async function complete(model: Model, key: string | undefined, request: CompletionRequest): Promise<Completion> {
  try {
    return await generate(model, key, request);
  } catch (error) {
    const { statusCode } = error as { statusCode?: number };
    if (!request.shape || model.api !== "openai" || (statusCode !== 400 && statusCode !== 422)) throw error;
    return generate(model, key, { ...request, shape: undefined });
  }
}

/** The SDK is loaded here, so that a process which asks no model never pays for it. */
async function generate(
  model: Model,
  key: string | undefined,
  { shape, ...request }: CompletionRequest,
): Promise<Completion> {
  const { generateText } = await import("ai");
  // The SDK would print its warnings among the CLI's output.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const { text, finishReason, usage } = await generateText({
    ...request,
    model: await connect(model, key),
    maxOutputTokens: model.api === "anthropic" ? ANTHROPIC_OUTPUT_TOKENS : undefined,
    maxRetries: 0,
    // The SDK's own structured output would throw away an answer that has prose around it, and its usage too.
    providerOptions: shape && {
      muster: {
        response_format: {
          type: "json_schema",
          json_schema: { name: "answer", strict: true, schema: shape as JSONValue },
        },
      },
    },
  });
  return {
    text,
    cutOff: finishReason === "length",
    inputTokens: usage.inputTokens ?? null,
    outputTokens: usage.outputTokens ?? null,
  };
}

async function connect(model: Model, apiKey: string | undefined): Promise<LanguageModel> {
  const settings = { baseURL: addressOf(model), fetch: fetchTrusted };
  if (model.api === "anthropic") {
    // Given no key at all, the SDK would take one from a variable of its own choosing.
    return (await import("@ai-sdk/anthropic")).createAnthropic({ ...settings, apiKey: apiKey ?? "" })(model.modelId);
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ ...settings, apiKey, name: "muster" })(model.modelId);
}

function addressOf(model: Model): string {
  return model.baseUrl ?? PROVIDER_URLS[model.api as ModelApi];
}

/** Says why `complete` failed, and what to check. */
export function explainFailure(model: Model, error: unknown, redactor: Redactor): Refusal {
  const { statusCode: status } = error as { statusCode?: number };
  const said = firstLine(redactor.text(messageOf(error)), 300);
  const subject = `The model "${model.name}"`;
  if (status === 429) return new Refusal("rate_limited", `${subject} is rate-limited (HTTP 429): ${said}`);
  const unavailable = (cause: string): Refusal => new Refusal("unavailable", `${subject} ${cause}`);
  if (status === undefined) return unavailable(`could not be reached at ${addressOf(model)}: ${said}`);
  if (status === 401 || status === 403) {
    const key = model.keyVariable ? `the key in ${model.keyVariable}` : "a request without a key";
    return unavailable(`refused ${key} (HTTP ${status}).`);
  }
  if (status < 300) return unavailable(`did not answer as the ${model.api} API does. Check its address.`);
  const hint = status < 400 || status === 404 ? " Check its address and its model id." : "";
  return unavailable(`answered HTTP ${status} (${said}).${hint}`);
}
