import { expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

test("fifty creates at once with one key return one card, until it is archived", async () => {
  const world = createWorld();
  const create = () => world.card({ idempotency_key: "nightly" });

  const cards = await Promise.all(Array.from({ length: 50 }, create));

  expect(new Set(cards.map((card) => card.id)).size).toBe(1);
  const { id } = await create();
  await world.owner.call("cards.archive", { id });
  expect((await create()).id).not.toBe(id);
});

test("a request's key returns its first result, to its own caller and for the same request only", async () => {
  const world = createWorld();
  const keyed = { idempotencyKey: "k" };
  const { id } = await world.card();
  await refused(world.owner.call("cards.unblock", { id }, keyed), "conflict");

  const first = await world.owner.call("cards.claim", { id }, keyed);

  expect(await world.owner.call("cards.claim", { id }, keyed)).toEqual(first);
  await refused(world.owner.call("cards.claim", { id, ttl: 5 }, keyed), "conflict", "different request");
  await refused((await world.person("ada", "admin")).call("cards.claim", { id }, keyed), "conflict", "is running");
  expect(JSON.stringify(await world.app.database.read((db) => db.receipt.findMany()))).not.toContain(first.token);
});

test("a request's key is kept for 30 days, and then makes room", async () => {
  const world = createWorld();
  const create = async (idempotencyKey: string) =>
    (await world.owner.call("cards.create", { board: "default", title: "Keyed" }, { idempotencyKey })).id;
  const first = await create("old");

  world.clock.advance(30 * 86_400);
  const second = await create("new");
  expect(await create("old")).toBe(first);

  world.clock.advance(1);
  await create("newer");
  expect(await create("new")).toBe(second);
  expect(await create("old")).not.toBe(first);
});

test("an id that is taken is drawn again", async () => {
  const world = createWorld();
  const draws = ["t_0000000a", "t_0000000a", "t_0000000b"];
  world.app.drawCardId = () => draws.shift() as string;

  expect([(await world.card()).id, (await world.card()).id]).toEqual(["t_0000000a", "t_0000000b"]);
});

test("text comes back as it was sent", async () => {
  const world = createWorld();

  for (const text of [
    "2030-01-07T09:00:00.000Z",
    "007",
    "'; DROP TABLE Card; --",
    "a\r\n\0b 日本語 👩‍🔬",
    '{"$type":"Param"}',
  ]) {
    const { id } = await world.card({ title: text, body: text });
    expect((await world.show(id)).task).toMatchObject({ title: text, body: text });
  }
});

test("each limit admits its very size, and names itself when passed", async () => {
  const world = createWorld();
  const { owner } = world;
  const nested = (depth: number): Record<string, unknown> => (depth === 1 ? {} : { inner: nested(depth - 1) });
  const bytes = (count: number, over: number) => "é".repeat(count / 2) + "x".repeat(over);
  const { id } = await world.card();
  await owner.call("cards.complete", { id });
  const attempts: [string, (over: number) => Promise<unknown>][] = [
    ["1,000 characters", (over) => world.card({ title: "😀".repeat(1000 + over) })],
    ["1 MiB", (over) => world.card({ body: bytes(LIMITS.bodyBytes, over) })],
    ["256 KiB", (over) => owner.call("cards.comment", { id, body: bytes(LIMITS.noteBytes, over) })],
    ["256 KiB", (over) => owner.call("cards.edit", { id, summary: bytes(LIMITS.noteBytes, over) })],
    ["256 KiB", (over) => owner.call("cards.edit", { id, metadata: { a: bytes(LIMITS.noteBytes - 8, over) } })],
    ["32 levels", (over) => owner.call("cards.edit", { id, metadata: nested(32 + over) })],
  ];

  for (const [limit, attempt] of attempts) {
    await attempt(0);
    const before = await owner.call("events.list", {});
    await refused(attempt(1), "too_large", limit);
    expect(await owner.call("events.list", {})).toEqual(before);
  }
});

test("bad input names its field, and makes no card", async () => {
  const world = createWorld();

  for (const [input, says] of [
    [{ title: "  " }, "title must not be empty"],
    [{ priority: 1.5 }, "priority must be a whole number"],
    [{ priority: 2 ** 40 }, "priority is over the limit"],
    [{ assignee: "two words" }, "assignee must be"],
    [{ max_runtime_seconds: "soon" }, "max_runtime_seconds must be"],
    [{ colour: "red" }, "no field named colour"],
    [{ provider: "acme" }, "needs a model"],
    [{ workspace_kind: "dir" }, "needs a path"],
    [{ workspace_kind: "dir", workspace_path: "relative" }, "absolute path"],
    [{ workspace_kind: "dir", workspace_path: `${world.app.home.workspaces}/x` }, "Muster's own workspaces"],
  ] as const) {
    await refused(world.card(input as never), "invalid", says);
  }
  await refused(world.card({ parents: ["t_missing"] }), "not_found", "t_missing");
  await refused(world.owner.call("runs.log", { run_id: Number.MAX_SAFE_INTEGER }), "not_found");

  expect(await world.owner.call("cards.list", { board: "default" })).toEqual([]);
});

test("a member gets the board's defaults, and no directory outside the board's own", async () => {
  const world = createWorld();
  const member = await world.person("mem", "member");
  await world.owner.call("boards.update", {
    board: "default",
    default_workdir: "/srv/a",
    policy: { default_assignee: "writer" },
  });

  const card = await world.card({ workspace_kind: "dir", created_by: "someone else" }, member);

  expect(card).toMatchObject({
    assignee: "writer",
    workspace_path: "/srv/a",
    created_by: "mem",
    created_by_label: "someone else",
  });
  await refused(world.card({ workspace_kind: "dir", workspace_path: "/srv/a/../b" }, member), "forbidden");
});
