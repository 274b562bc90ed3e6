import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createFleet } from "@/lib/testing/workers/fleet";

const EXAMPLE = readFileSync(new URL("../../../examples/plugins/ask-model.mjs", import.meta.url), "utf8");
const withSpawn = (body: string) => `export const apiVersion = 1; export async function spawn(turn) { ${body} }`;

async function pluginFleet(source: string | null, settings = {}) {
  const fleet = createFleet();
  mkdirSync(fleet.app.home.path("plugins"), { recursive: true });
  const install = (text: string) => writeFileSync(fleet.app.home.path("plugins", "mine.mjs"), text);
  if (source !== null) install(source);
  await fleet.owner.call("lanes.add", { name: "p", kind: "plugin", plugin: "mine", finish_on_exit: true, ...settings });
  await fleet.dispatch();
  const run = async () => (await fleet.released((await fleet.card({ title: "Tides", assignee: "p" })).id))[0];
  return { ...fleet, install, run };
}

async function model(status: number, body: unknown) {
  const requests: unknown[] = [];
  const server = createServer(async (request, response) => {
    requests.push(await json(request));
    response.writeHead(status, { "retry-after": "90" }).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { requests, lane: { model: "small", env: { MODEL_URL: `http://127.0.0.1:${server.address().port}/v1` } } };
}

test("the example completes a card with the model's answer, and reports its usage", async () => {
  const { requests, lane } = await model(200, {
    choices: [{ message: { content: "The moon." } }],
    usage: { prompt_tokens: 12, completion_tokens: 3 },
  });
  const fleet = await pluginFleet(EXAMPLE, lane);
  expect(await fleet.run()).toMatchObject({ outcome: "completed", summary: "The moon." });
  expect(requests).toMatchObject([{ model: "small", messages: [{}, { content: expect.stringContaining("Tides") }] }]);
  expect(await fleet.app.database.read((db) => db.run.findFirst())).toMatchObject({ inputTokens: 12, outputTokens: 3 });
});

test("the example's rate limit pauses the lane until it resets", async () => {
  const fleet = await pluginFleet(EXAMPLE, (await model(429, {})).lane);
  expect((await fleet.run()).outcome).toBe("rate_limited");
  const [{ pause }] = await fleet.owner.call("lanes.list", {});
  expect(pause.until - pause.since).toBe(90);
});

test("a program that a plugin runs is the card's worker", async () => {
  const source = withSpawn(`await turn.exec("sh", ["-c", 'muster complete --summary "$(cat)"'], { input: "piped" });`);
  const fleet = await pluginFleet(source, { finish_on_exit: false });
  expect(await fleet.run()).toMatchObject({ outcome: "completed", summary: "piped" });
});

test.each([
  ["FAIL", "protocol_violation"],
  ["Verdict: fail", "blocked"],
  ["Verdict: pass", "completed"],
])("a verifier's reply of %j ends its run as %s", async (reply, outcome) => {
  const fleet = await pluginFleet(withSpawn(`return { reply: "${reply}" };`));
  const { id } = await fleet.card({ assignee: "p", verifier: true });
  expect((await fleet.released(id))[0].outcome).toBe(outcome);
});

test("a changed file is picked up by the next run", async () => {
  const fleet = await pluginFleet(withSpawn('return { reply: "one" };'));
  expect((await fleet.run()).summary).toBe("one");
  fleet.install(withSpawn('return { reply: "two" };'));
  expect((await fleet.run()).summary).toBe("two");
});

test("a plugin that never returns does not hold a cancelled run open", async () => {
  const fleet = await pluginFleet(
    withSpawn('await turn.exec("muster", ["heartbeat", "--note", "in"]); await new Promise(() => {});'),
  );
  const { id } = await fleet.card({ assignee: "p" });
  await fleet.noted(id, "in");
  await fleet.owner.call("cards.archive", { id });
  expect(await fleet.released(id)).toMatchObject([{ outcome: "cancelled" }]);
});

test.each([
  [null, /could not be loaded: there is no file .*mine\.mjs/],
  ["export function (", /"mine" could not be loaded: ./],
  ["export function spawn() {}", /export const apiVersion = 1/],
  ["export const apiVersion = 2;", /its apiVersion is 2/],
  ["export const apiVersion = 1;", /a function named spawn/],
  [withSpawn('throw new Error("no GPU");'), /threw: no GPU/],
  [withSpawn("return 7;"), /must return \{ reply \} or \{ error \}, not 7/],
])("a faulty plugin is a spawn failure that names the cause: %s", async (source, cause) => {
  const fleet = await pluginFleet(source);
  expect(await fleet.run()).toMatchObject({ outcome: "spawn_failed", error: expect.stringMatching(cause) });
});
