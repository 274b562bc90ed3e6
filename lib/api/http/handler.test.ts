import { Validator } from "@seriousme/openapi-schema-validator";
import { parse as parseDisposition } from "content-disposition";
import { expect, test } from "vitest";
import { OPERATIONS } from "@/lib/api/operations";
import { LIMITS } from "@/lib/model/limits";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { servedWorld } from "@/lib/testing/served";
import { matchRoute, ROUTES } from "./routes";

const CARDS = "/boards/default/cards";

test("no route shadows another", () => {
  for (const { name, method, path } of ROUTES)
    expect(matchRoute(method, path.replace(/\{\w+\}/g, "1")).name).toBe(name);
});

test("input comes from the path, the query and the body, and the path wins", async () => {
  const { json } = await servedWorld();
  const { id } = await json(`POST ${CARDS}`, { title: "Über", board: "elsewhere" });

  await json(`POST ${CARDS}/${id}/claim?ttl=5m`);
  await json(`PATCH ${CARDS}/${id}`, { priority: 3 });

  expect(await json(`GET ${CARDS}?limit=1&archived&status=running`)).toMatchObject([
    { id, title: "Über", priority: 3 },
  ]);
  expect((await json("GET /events?cursor=0&kinds=created,claimed&kinds=none")).events).toHaveLength(2);
  expect(await json("POST /operations/cards.complete", { id })).toMatchObject({ status: "done" });
});

test("a refusal has its status, its code and its cause", async () => {
  const { send, card } = await servedWorld();
  const { id } = await card();

  for (const [line, body, status, code, says] of [
    [`POST ${CARDS}`, "{", 400, "invalid", "not JSON"],
    [`POST ${CARDS}`, Buffer.from([0x22, 0xff, 0x22]), 400, "invalid", "UTF-8"],
    [`POST ${CARDS}`, [], 400, "invalid", "JSON object"],
    [`POST ${CARDS}`, {}, 400, "invalid", "title is required"],
    [`GET ${CARDS}?limit=many`, undefined, 400, "invalid", "limit must be a"],
    [`GET ${CARDS}/%E0`, undefined, 400, "invalid", "broken escape"],
    [`POST ${CARDS}/${id}/attachments?filename=a`, new FormData(), 400, "invalid", "not a multipart"],
    [`POST ${CARDS}/${id}/approve`, {}, 403, "forbidden", "own credential"],
    [`PUT ${CARDS}`, {}, 404, "not_found", "It takes POST or GET"],
    ["POST /operations/constructor", {}, 404, "not_found", "no route"],
    [`POST ${CARDS}/${id}/unblock`, {}, 409, "conflict", "its status is ready"],
    [`POST ${CARDS}`, Buffer.alloc(LIMITS.requestBytes + 1), 413, "too_large", "16 MiB"],
  ] as const) {
    const response = await send(line, body);
    const expected = { error: { code, message: expect.stringContaining(says) } };
    expect([response.status, await response.json()], line).toMatchObject([status, expected]);
  }
});

test("fifty requests at once with one Idempotency-Key make one card", async () => {
  const { json, app } = await servedWorld();
  const headers = { authorization: `Bearer ${app.ownerKey}`, "idempotency-key": "once" };

  const cards = await Promise.all(Array.from({ length: 50 }, () => json(`POST ${CARDS}`, { title: "One" }, headers)));

  const [only, ...others] = await json(`GET ${CARDS}`);
  expect([new Set(cards.map((card) => card.id)), others]).toEqual([new Set([only.id]), []]);
});

test("a file comes back byte for byte, under its name, and only ever as a download", async () => {
  const { json, send, card } = await servedWorld();
  const { id } = await card();
  const names = ["page.html", 'a "quoted"; name.txt', "報告 😀.pdf", "100%41.txt", "é&x=1#.bin"];

  for (const [index, filename] of names.entries()) {
    const bytes = Buffer.alloc(index * 70_000, Buffer.from([0, 0xff, 13, 10]));
    const stored = await json(`POST ${CARDS}/${id}/attachments?filename=${encodeURIComponent(filename)}`, bytes);
    const response = await send(`GET ${stored.url.replace("/api/v1", "")}`);

    expect(parseDisposition(response.headers.get("content-disposition") ?? "")).toMatchObject({
      type: "attachment",
      parameters: { filename },
    });
    expect(response.headers.get("content-security-policy")).toContain("sandbox");
    expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
  }
});

test("health fails until a dispatcher is alive, and again when it falls silent", async () => {
  const world = await servedWorld();
  const health = async () => (await fetch(`${world.url}/api/health`)).status;

  expect(await health()).toBe(503);
  await scriptedRunner(world);
  expect(await health()).toBe(200);
  world.clock.advance(60);
  expect(await health()).toBe(503);
});

test("openapi.json is valid, resolves its references, and describes every operation", async () => {
  const document = await (await servedWorld()).json("GET /openapi.json");
  const validator = new Validator();

  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(() => validator.resolveRefs()).not.toThrow();
  const described = Object.values<object>(document.paths).flatMap((path) =>
    Object.values(path).map((entry) => entry.operationId),
  );
  expect(described.sort()).toEqual([...Object.keys(OPERATIONS), "events.stream"].sort());
});
