import { z } from "zod";
import type { ModelUsage } from "@/lib/model/views/orchestration";
import type { Model } from "@/lib/platform/db";

const TOKENS_PER_PRICE = 1_000_000;

const maybe = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> => schema.optional().catch(undefined);
const count = maybe(z.int().min(0));
const words = maybe(z.string());

const counts = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  reasoning_tokens: count,
  prompt_tokens_details: maybe(z.object({ cached_tokens: count })),
  completion_tokens_details: maybe(z.object({ reasoning_tokens: count })),
  input_tokens: count,
  output_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
});

const choice = z.object({ finish_reason: words, message: maybe(z.object({ refusal: words })) });
const body = z.object({ model: words, stop_reason: words, choices: maybe(z.array(choice)), usage: maybe(counts) });

/** What an answer says about itself, in either API. The SDK loses part of this, and all of it when it throws. */
export interface Receipt {
  /** The model that answered, which a gateway may know by another name than it was asked by. */
  modelId?: string;
  /** Why the model stopped, in the provider's word. */
  stop?: string;
  refusal?: string;
  usage?: ModelUsage;
}

export function readReceipt(model: Model, answer: unknown): Receipt {
  const { model: modelId, stop_reason, choices, usage } = body.safeParse(answer).data ?? {};
  const [first] = choices ?? [];
  return {
    modelId,
    stop: first?.finish_reason ?? stop_reason,
    refusal: first?.message?.refusal,
    usage: usage && priced(model, ...tokensIn(usage)),
  };
}

function tokensIn(usage: z.output<typeof counts>): [input: number | null, output: number | null] {
  const { prompt_tokens: prompt, completion_tokens: completion, total_tokens: total = 0 } = usage;
  if (prompt === undefined) {
    const cache = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
    return [usage.input_tokens === undefined ? null : usage.input_tokens + cache, usage.output_tokens ?? null];
  }
  const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
  const thought = usage.completion_tokens_details?.reasoning_tokens ?? usage.reasoning_tokens ?? 0;
  // Providers differ on whether the two main counts include these. The total shows it, and so does a part that is
  // larger than its whole. Some report thinking in the total alone.
  const written = completion ?? 0;
  const apart = Math.max(0, total - prompt - written);
  const cacheIsApart = cached > prompt || (apart !== thought && (apart === cached || apart === cached + thought));
  const cacheApart = cacheIsApart ? cached : 0;
  const thoughtApart = Math.max(apart - cacheApart, thought > written ? thought : 0);
  return [prompt + cacheApart, completion === undefined && total === 0 ? null : written + thoughtApart];
}

function priced({ inputPrice, outputPrice }: Model, input: number | null, output: number | null): ModelUsage {
  const known = inputPrice !== null && outputPrice !== null && input !== null && output !== null;
  return {
    input_tokens: input,
    output_tokens: output,
    cost_usd: known ? (input * inputPrice + output * outputPrice) / TOKENS_PER_PRICE : null,
  };
}
