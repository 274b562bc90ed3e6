import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { OWNER } from "@/lib/model/access";
import { inReadTransaction } from "@/lib/platform/context";
import { startModelServer } from "@/lib/testing/model-server";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import { askForJson, factsOf, loadModel } from ".";

const KEY = "sk-made-up-0123456789";

async function setUp(settings = {}) {
  const server = await startModelServer();
  onTestFinished(server.close);
  // A name that does not look like a secret's, so that only the model's own redaction hides its value.
  const world = createWorld({ PROVIDER: KEY });
  const base = { name: "m", model_id: "small", base_url: server.url, key_variable: "PROVIDER" };
  await world.owner.call("models.add", { ...base, ...settings });
  const load = () => inReadTransaction({ app: world.app, actor: OWNER }, (ctx) => loadModel(ctx, "m"));
  const ask = async (options = {}) =>
    askForJson(world.app, await load(), {
      instructions: "Say",
      prompt: "it",
      schema: z.object({ say: z.string() }),
      ...options,
    });
  return { ...world, server, ask };
}

test.each([
  ["openai", "/v1/chat/completions", { authorization: `Bearer ${KEY}` }],
  ["anthropic", "/v1/messages", { "x-api-key": KEY }],
])("an %s endpoint is sent the key, and its answer is priced", async (api, path, headers) => {
  const { server, owner } = await setUp({ api, input_price: 3, output_price: 15 });
  server.reply({ json: { ok: true } });

  const { usage } = await owner.call("models.test", { name: "m" });

  expect(usage).toEqual({ input_tokens: 1000, output_tokens: 200, cost_usd: 0.006 });
  expect(server.requests).toMatchObject([{ path, headers, body: { model: "small" } }]);
  expect(JSON.stringify(await owner.call("models.list", {}))).not.toContain(KEY);
});

test.each([
  'Sure {as asked}:\n```json\n{"say": "a } b"}\n```\nAnything else?',
  '<think>{"say": "unfinished</think>{"say": "a } b"}',
  'First {"say": "draft"}, and then {"say": "a } b"} {"other": 1}',
])("the object is found in %j", async (text) => {
  const { server, ask } = await setUp();
  server.reply({ text });
  expect(await ask()).toMatchObject({ value: { say: "a } b" }, usage: { cost_usd: null } });
});

test.each([
  [{ status: 401, message: `Bad key ${KEY}` }, "unavailable", "refused the key in PROVIDER (HTTP 401)"],
  [{ status: 429, message: `Slow down, ${KEY}` }, "rate_limited", "HTTP 429): Slow down, [redacted]"],
  [{ status: 404 }, "unavailable", "Check its address and its model id"],
  [{ status: 307, headers: { location: "/elsewhere" } }, "unavailable", "HTTP 307"],
  [{ status: 200 }, "unavailable", "did not answer as the openai API does"],
  [{ text: "I would rather not" }, "unavailable", 'no JSON object ("I would rather not")'],
  [{ text: '{"list": [{"say": "inner"}, ' }, "unavailable", "no JSON object"],
  [{ text: '{"say": "a"}', cutOff: true }, "unavailable", "cut off"],
  [{ json: { say: 1 } }, "unavailable", "say: "],
] as const)("the cause of %j is named", async (reply, code, says) => {
  const { server, ask } = await setUp();
  server.reply(reply);
  expect((await refused(ask(), code, says)).message).not.toContain(KEY);
  expect(server.requests).toHaveLength(1);
});

test("a missing key, silence, a caller that gives up and a closed port each end the wait", async () => {
  const keyless = await setUp({ key_variable: "ABSENT" });
  await refused(keyless.ask(), "unavailable", "set ABSENT in the server's environment");
  expect(keyless.server.requests).toEqual([]);

  const { server, ask, clock } = await setUp();
  const caller = new AbortController();
  const never = () => new Promise<never>(() => {});
  server.reply(() => {
    caller.abort(new Error("Stopping"));
    return never();
  }, never);
  await expect(ask({ signal: caller.signal })).rejects.toThrow("Stopping");
  await Promise.all([refused(ask(), "unavailable", "did not answer within 180 s"), clock.elapse(180)]);
  await server.close();
  await refused(ask(), "unavailable", `could not be reached at ${server.url}`);
});

const SAID = { say: "a" };
const stopping = (finish_reason: string, message = {}) => ({ choices: [{ message, finish_reason }] });

test.each([
  ["openai", stopping("length"), "--max-output-tokens"],
  ["anthropic", { stop_reason: "max_tokens" }, "output limit, after 200 tokens"],
  ["anthropic", { stop_reason: "model_context_window_exceeded" }, "ran out of context"],
  ["openai", stopping("stop", { refusal: "Not this" }), 'refused to answer ("Not this")'],
  ["anthropic", { stop_reason: "refusal" }, "refused to answer."],
  ["openai", stopping("content_filter"), "content filter"],
  ["openai", { choices: [{ finish_reason: "content_filter: PROHIBITED_CONTENT" }] }, "content filter"],
])("%s: an answer with %j is named, counted, and known to last", async (api, fields, says) => {
  const { server, ask } = await setUp({ api });
  server.reply({ json: SAID, fields });
  const error = await refused(ask(), "unavailable", says);
  expect(factsOf(error)).toMatchObject({ isLasting: true, usage: { input_tokens: 1000, output_tokens: 200 } });
});

test("the output limit is the model's own, or else its API's default, under the name that the endpoint takes", async () => {
  const { server, ask, owner } = await setUp({ api: "anthropic" });
  const set = (settings: object) => owner.call("models.update", { name: "m", ...settings });
  server.reply({ status: 400, message: "max_tokens: 32000 > 8192" }, { json: SAID }, { json: SAID });
  await ask();
  expect(await set({ max_output_tokens: 50_000 })).toMatchObject({ max_output_tokens: 50_000 });
  await ask();
  await set({ api: "openai" });
  server.reply({ status: 400, message: "Use 'max_completion_tokens' instead." }, { json: SAID }, { json: SAID });
  await ask();
  await set({ max_output_tokens: null });
  await ask();

  const sent = server.requests.map(({ body }) => body);
  expect(sent.map((body) => body.max_tokens)).toEqual([32_000, 8192, 50_000, 50_000, undefined, undefined]);
  expect(sent[4]).toMatchObject({ max_completion_tokens: 50_000 });
  await refused(set({ max_output_tokens: 0 }), "invalid");
});

const thinking = (reasoning_tokens: number) => ({ completion_tokens_details: { reasoning_tokens } });
const cached = { prompt_tokens_details: { cached_tokens: 60 } };

test.each([
  [{ prompt_tokens: 100, completion_tokens: 10, total_tokens: 3110, ...thinking(3000) }, 100, 3010],
  [{ prompt_tokens: 100, completion_tokens: 10, ...thinking(3000) }, 100, 3010],
  [{ prompt_tokens: 100, completion_tokens: 50, total_tokens: 170, ...thinking(20) }, 100, 70],
  [{ prompt_tokens: 100, completion_tokens: 10, total_tokens: 3110 }, 100, 3010],
  [{ prompt_tokens: 100, completion_tokens: 3010, total_tokens: 3110, ...thinking(3000), ...cached }, 100, 3010],
  [{ prompt_tokens: 40, completion_tokens: 10, total_tokens: 110, ...cached }, 100, 10],
  [{ input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30, output_tokens: 5 }, 100, 5],
])("%j is %i tokens in and %i out, even in an answer that cannot be read", async (usage, input, output) => {
  const api = "input_tokens" in usage ? "anthropic" : "openai";
  const { server, ask } = await setUp({ api, input_price: 3, output_price: 10 });
  const paid = { input_tokens: input, output_tokens: output, cost_usd: (input * 3 + output * 10) / 1e6 };
  server.reply({ json: SAID, fields: { usage } }, { json: SAID, fields: { usage, choices: [], content: null } });
  expect((await ask()).usage).toEqual(paid);
  expect(factsOf(await refused(ask(), "unavailable")).usage).toEqual(paid);
});

test.each([
  [38_000, 4096, true],
  [38_000, 3000, true],
  [19_000, 4096, true],
  [19_000, 2050, true],
  [38_000, 7800, false],
  [38_000, 12, false],
])("a prompt of %i characters that counts as %i tokens was cut: %s", async (length, prompt_tokens, isCut) => {
  const { server, ask } = await setUp();
  const reply = { json: SAID, fields: { usage: { prompt_tokens, completion_tokens: 5 } } };
  server.reply(reply, reply);
  const asked = ask({ prompt: "".padEnd(length, "The totals of each month must add up. ") });
  if (isCut) await refused(asked, "unavailable", "OLLAMA_CONTEXT_LENGTH");
  else expect((await asked).value).toEqual(SAID);
});

test("a whole prompt that has the size of a context by chance is answered, and both tries are counted", async () => {
  const { server, ask } = await setUp();
  for (const prompt_tokens of [4096, 4108])
    server.reply({ json: SAID, fields: { usage: { prompt_tokens, completion_tokens: 5 } } });
  const { value, usage } = await ask({ prompt: "".padEnd(19_000, "The totals of each month must add up. ") });
  expect([value, usage.input_tokens, usage.output_tokens]).toEqual([SAID, 8204, 10]);
});

test.each(["seconds", "a date"])("nobody asks a model again before its Retry-After in %s", async (form) => {
  const { server, ask, clock, owner } = await setUp();
  const after = form === "seconds" ? "45" : new Date(clock.now().getTime() + 45_000).toUTCString();
  server.reply({ status: 503, headers: { "retry-after": after } }, { json: SAID });
  expect(factsOf(await refused(ask(), "unavailable")).waitSeconds).toBe(45);
  clock.advance(44);
  await refused(owner.call("models.test", { name: "m" }), "rate_limited", "1s is left");
  clock.advance(1);
  expect((await ask()).value).toEqual(SAID);
});

test("each role has one model, and only an admin changes them", async () => {
  const { owner, person, server } = await setUp();
  const roles = async () => (await owner.call("models.list", {})).map((model) => model.roles);
  await owner.call("models.add", { name: "n", model_id: "large", base_url: server.url });
  expect(await roles()).toEqual([["specify", "decompose", "judge", "summarise"], []]);
  await owner.call("models.update", { name: "n", roles: ["decompose"] });
  await owner.call("models.remove", { name: "m" });
  expect(await roles()).toEqual([["decompose"]]);

  const pasted = await refused(owner.call("models.update", { name: "n", key_variable: "gsk_abc123" }), "invalid");
  expect(pasted.message).not.toContain("gsk_abc123");
  await refused(owner.call("models.update", { name: "n", base_url: "http://a:b@127.0.0.1/" }), "invalid", "password");
  await refused(owner.call("models.add", { name: "n", model_id: "x" }), "conflict", "already exists");
  await refused((await person("o", "orchestrator")).call("models.remove", { name: "n" }), "forbidden");
});
