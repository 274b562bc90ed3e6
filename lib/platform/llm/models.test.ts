import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { OWNER } from "@/lib/model/access";
import { inReadTransaction } from "@/lib/platform/context";
import { startModelServer } from "@/lib/testing/model-server";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import { askForJson, loadModel } from ".";

const KEY = "sk-made-up-0123456789";

async function setUp(settings = {}) {
  const server = await startModelServer();
  onTestFinished(server.close);
  // A name that does not look like a secret's, so that only the model's own redaction hides its value.
  const world = createWorld({ PROVIDER: KEY });
  const base = { name: "m", model_id: "small", base_url: server.url, key_variable: "PROVIDER" };
  await world.owner.call("models.add", { ...base, ...settings });
  const model = await inReadTransaction({ app: world.app, actor: OWNER }, (ctx) => loadModel(ctx, "m"));
  const ask = (options = {}) =>
    askForJson(world.app, model, {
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
