import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { OPERATIONS, type OperationName } from "@/lib/api/operations";
import { OWNER } from "@/lib/model/access";
import { loadCards } from "@/lib/testing/bulk";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { servedWorld } from "@/lib/testing/served";
import { handleRequest } from "./handler";
import { inputSchemaOf, type JsonSchema } from "./input";
import { limitRequests } from "./throttle";

// The sizes are written out, so that a change to `LIMITS` fails here until the docs have changed too.
const KIB = 1024;
const MIB = 1024 * KIB;
const CARDS = "/boards/default/cards";

async function startLimits() {
  const world = await servedWorld();
  const watcher = new Sqlite(world.app.home.database, { readonly: true });
  onTestFinished(() => void watcher.close());
  const version = () => watcher.pragma("data_version", { simple: true });
  return {
    ...world,
    async taken(sending: Promise<Response>) {
      const response = await sending;
      expect(response.status, (await response.clone().text()).slice(0, 200)).toBe(200);
      return response.json();
    },
    /** Expects a short refusal that names the limit, and no commit. */
    async tooLarge(limit: string, send: () => Promise<Response>) {
      const before = version();
      const response = await send();
      const { error } = await response.json();
      expect([response.status, error?.message]).toEqual([413, expect.stringContaining(limit)]);
      expect(error.message.length).toBeLessThan(300);
      expect(version(), `a write over ${limit} committed`).toBe(before);
    },
  };
}

const bytes = (count: number) => "é".repeat(Math.floor(count / 2)) + "x".repeat(count % 2);

test.each([
  ["title", "1,000 characters", 1000, 1_000_000, (size) => "😀".repeat(size)],
  ["body", "1 MiB", MIB, 15 * MIB, bytes],
])("a card's %s is kept whole at %s, and refused past it", async (field, limit, most, far, make) => {
  const { send, taken, tooLarge, show } = await startLimits();
  const { id } = await taken(send(`POST ${CARDS}`, { title: "A", [field]: make(most) }));
  expect((await show(id)).task[field] === make(most)).toBe(true);

  for (const size of [most + 1, far]) {
    const card = { title: "A", [field]: make(size) };
    await tooLarge(limit, () => send(`POST ${CARDS}`, card));
    await tooLarge(limit, () => send("POST /operations/cards.edit", { id, ...card }));
    await tooLarge(limit, () => send("POST /boards/default/graphs", { cards: [{ title: "Sound" }, card] }));
  }
});

test.each([
  ["comment", "comment", "256 KiB", 256 * KIB, 15 * MIB, (size) => JSON.stringify({ body: bytes(size) })],
  ["summary", "complete", "256 KiB", 256 * KIB, 15 * MIB, (size) => JSON.stringify({ summary: bytes(size) })],
  ["metadata", "complete", "256 KiB", 256 * KIB, 15 * MIB, (size) => `{"metadata":{"a":"${bytes(size - 8)}"}}`],
  [
    "nesting",
    "complete",
    "32 levels",
    32,
    200_000,
    (size) => `{"metadata":${'{"a":'.repeat(size)}1${"}".repeat(size)}}`,
  ],
])("a %s sent to %s is kept whole at %s, and refused past it", async (_what, verb, limit, most, far, make) => {
  const { send, taken, tooLarge, card, show } = await startLimits();
  const { id } = await card();
  for (const size of [most + 1, far]) await tooLarge(limit, () => send(`POST ${CARDS}/${id}/${verb}`, make(size)));

  await taken(send(`POST ${CARDS}/${id}/${verb}`, make(most)));
  const [sent] = Object.values(JSON.parse(make(most)));
  expect(JSON.stringify(await show(id)).includes(JSON.stringify(sent))).toBe(true);
});

test("an attachment of 100 MiB is taken, and one without end is cut off, with no file left", async () => {
  const { url, app, card, taken, tooLarge } = await startLimits();
  const { id } = await card();
  const chunk = new Uint8Array(MIB);
  let pulled = 0;
  function upload(mebibytes: number) {
    pulled = 0;
    const body = new ReadableStream({
      pull: (stream) => (pulled++ < mebibytes ? stream.enqueue(chunk) : stream.close()),
    });
    const headers = { authorization: `Bearer ${app.ownerKey}` };
    return fetch(`${url}/api/v1${CARDS}/${id}/attachments?filename=big`, {
      method: "POST",
      headers,
      body,
      duplex: "half",
    });
  }

  expect(await taken(upload(100))).toMatchObject({ size: 100 * MIB });
  await tooLarge("100 MiB", () => upload(Number.POSITIVE_INFINITY));
  expect(pulled).toBeLessThan(200);
  expect(readdirSync(app.home.path("tmp"))).toEqual([]);
});

test("a card takes 1,000 parents, and no more by any way", async () => {
  const world = await startLimits();
  const { send, taken, tooLarge } = world;
  const [extra, ...parents] = await loadCards(world, 1001, "desk");
  const { id } = await taken(send(`POST ${CARDS}`, { title: "A", parents }));
  expect((await world.show(id)).parents).toHaveLength(1000);

  await tooLarge("1,000", () => send("POST /operations/cards.link", { id, parent: extra }));
  for (const more of [[...parents, extra], Array(500_000).fill(extra)]) {
    await tooLarge("1,000", () => send(`POST ${CARDS}`, { title: "A", parents: more }));
    await tooLarge("1,000", () => send("POST /boards/default/graphs", { cards: [{ title: "A", parents: more }] }));
  }
});

test("a batch makes 10,000 cards, and a larger one makes none", { tags: ["exhaustive"] }, async () => {
  const { send, taken, tooLarge, app } = await startLimits();
  const batch = (size: number) => send("POST /boards/default/graphs", { cards: Array(size).fill({ title: "A" }) });

  for (const size of [10_001, 1_000_000]) await tooLarge("10,000 cards", () => batch(size));
  await taken(batch(10_000));
  expect(await app.database.read((db) => db.card.count())).toBe(10_000);
});

test("a run's log is whole at 50 MiB, and far past it keeps its head and its tail in that much", async () => {
  const world = await startLimits();
  await world.owner.call("lanes.add", { name: "loud", command: "true" });
  await world.card({ assignee: "loud" });
  const runner = await scriptedRunner(world);
  const { ref } = await runner.next();
  const read = async (offset: number) => (await world.owner.call("runs.log", { run_id: ref.run_id, offset })).text;
  const stored = () =>
    readdirSync(join(world.app.home.logs, "default"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0);
  let parts = 0;
  async function writeUpTo(size: number) {
    for (; parts * 256 * KIB < size; parts++) {
      await runner.client.call("runner.appendLog", { ...ref, text: `Part ${parts}\n`.padEnd(256 * KIB, ".\n") });
    }
  }

  await writeUpTo(50 * MIB);
  expect(stored()).toBe(50 * MIB);
  await writeUpTo(120 * MIB);
  expect(stored()).toBeLessThanOrEqual(50 * MIB);
  expect((await read(0)).slice(0, 7)).toBe("Part 0\n");
  expect(await read(60 * MIB)).toContain("of output dropped");
  expect((await read(-256 * KIB)).slice(0, 9)).toBe("Part 479\n");
});

test("a token makes 60,000 requests in a minute, and is then told to wait, alone", {
  tags: ["exhaustive"],
}, async () => {
  const { app, person } = await startLimits();
  const { token } = await person("viewer", "viewer");
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const ask = (secret: string) =>
    handleRequest(
      app,
      new Request("http://localhost/api/v1/me", { headers: { host: "localhost", authorization: `Bearer ${secret}` } }),
    );
  for (let sent = 1; sent < 60_000; sent++) await limitRequests(app, OWNER);

  expect((await ask(app.ownerKey)).status).toBe(200);
  const over = await ask(app.ownerKey);
  expect([over.status, over.headers.get("retry-after")]).toEqual([429, "60"]);
  expect(await over.text()).toContain("60,000 requests a minute");
  expect((await ask(token)).status).toBe(200);
});

/** The way to each text in an input, where 0 stands for an item of a list. */
function textPaths(schema: JsonSchema | boolean | undefined, path: (string | 0)[] = []): (string | 0)[][] {
  if (typeof schema !== "object") return [];
  return [
    ...(schema.type === "string" ? [path] : []),
    ...(schema.anyOf ?? []).flatMap((option) => textPaths(option, path)),
    ...textPaths(schema.items as JsonSchema, [...path, 0]),
    ...textPaths(schema.additionalProperties, [...path, "A"]),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => textPaths(inner, [...path, name])),
  ];
}

test("no operation takes a text of any length, or repeats one in its refusal", () => {
  const huge = "x".repeat(5 * MIB);
  const wrong = new Set<string>();
  // Only the size of a request limits these. To refuse a runner's report would lose a run's result.
  const unlimited = /^(runner\.(appendLog|settle|fail|endLanding) |inbound\.send files\.0\.bytes).*: taken$/;
  for (const [name, { input }] of Object.entries(OPERATIONS)) {
    for (const path of textPaths(inputSchemaOf(name as OperationName))) {
      const value = path.reduceRight<unknown>((inner, key) => (key === 0 ? [inner] : { [key]: inner }), huge);
      const issue = input
        .safeParse(value)
        .error?.issues.find((found) => found.path.length > 0 && found.path.every((key, at) => key === path[at]));
      if (!issue || issue.message.length > 500) wrong.add(`${name} ${path.join(".")}: ${issue ? "repeated" : "taken"}`);
    }
  }
  expect([...wrong].filter((line) => !unlimited.test(line))).toEqual([]);
});
