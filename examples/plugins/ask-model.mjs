// Answers a card with one request to an OpenAI-compatible endpoint: a lane for summaries and drafts that need no tools.
//
//   muster lanes add drafts --kind plugin --plugin ask-model --finish-on-exit \
//     --model MODEL --env MODEL_URL=http://127.0.0.1:11434/v1 --pass-env MODEL_API_KEY

export const apiVersion = 1;

/** @type {import("./muster-plugin").Spawn} */
export async function spawn({ env, model, prompt, signal, log, reportUsage }) {
  if (!env.MODEL_URL || !model) throw new Error("the lane needs a model, and the variable MODEL_URL");
  await log(`Asking ${model}`);
  const response = await fetch(`${env.MODEL_URL.replace(/\/$/, "")}/chat/completions`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      ...(env.MODEL_API_KEY && { authorization: `Bearer ${env.MODEL_API_KEY}` }),
    },
    body: JSON.stringify({
      model,
      messages: [
        { role: "system", content: "You have no tools. Reply with the finished work that this card asks for." },
        { role: "user", content: prompt },
      ],
    }),
    signal,
  });

  if (!response.ok) {
    const error = `The model answered ${response.status}: ${(await response.text()).slice(0, 500)}`;
    if (response.status === 401) return { error, cause: "unauthorized" };
    if (response.status !== 429) return { error };
    return {
      error,
      cause: "rate_limited",
      retryAfterSeconds: Number(response.headers.get("retry-after")) || undefined,
    };
  }

  const { choices, usage } = await response.json();
  // Some providers count thinking in the total, and not among the completion's tokens.
  const outputTokens = usage?.total_tokens ? usage.total_tokens - usage.prompt_tokens : usage?.completion_tokens;
  await reportUsage({ model, inputTokens: usage?.prompt_tokens, outputTokens });
  const reply = choices?.[0]?.message?.content;
  return reply ? { reply } : { error: "The model's answer was empty" };
}
