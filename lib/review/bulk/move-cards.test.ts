import { expect, test } from "vitest";
import { pick, type Seen, stageOf } from "@/lib/model/seen";
import { createWorld } from "@/lib/testing/world";

test("each card makes the move that leads to the column, and is routed with it", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "writer", kind: "manual" });
  const draft = await world.card({ triage: true });
  const held = await world.card();
  await world.owner.call("cards.block", { id: held.id, reason: "Which region?" });

  const faces = await world.owner.call("cards.move", {
    ids: [draft.id, held.id],
    to: "ready",
    assignee: "writer",
    priority: 3,
    reason: "Go",
  });

  expect(faces).toMatchObject(Array(2).fill({ status: "ready", assignee: "writer", priority: 3 }));
  expect(await world.eventKinds(draft.id)).toContain("promoted_manual");
  expect(await world.eventKinds(held.id)).toContain("unblocked");
});

test("one refusal changes no card, and names what stands in the way", async () => {
  const world = createWorld();
  const free = await world.card({ triage: true });
  const parent = await world.card();
  const child = await world.card({ parents: [parent.id] });

  await expect(world.owner.call("cards.move", { ids: [free.id, child.id], to: "ready" })).rejects.toMatchObject({
    code: "conflict",
    details: { cards: [child.id, parent.id] },
  });
  expect(await world.status(free.id)).toBe("triage");
});

test("nothing is finished or approved in bulk, and a card that has moved is left alone", async () => {
  const world = createWorld();
  const { id } = await world.card();

  await expect(world.owner.call("cards.move", { ids: [id], to: "done" })).rejects.toThrow("`complete`");
  await expect(world.owner.call("cards.move", { ids: [id], to: "archived", from: { [id]: "done" } })).rejects.toThrow(
    "has moved from done to ready",
  );
});

test("each step keeps its own rules", async () => {
  const world = createWorld();
  const member = await world.person("mem", "member");
  const router = await world.person("min", "orchestrator");
  const own = await world.card({}, member);
  const held = await world.card();
  await world.owner.call("cards.block", { id: held.id, reason: "Needs a look", clearer: "reviewer" });

  await expect(router.call("cards.move", { ids: [own.id], assignee: "tomm" })).rejects.toThrow("No lane or person");
  await expect(member.call("cards.move", { ids: [own.id], assignee: "min" })).rejects.toThrow("may not");
  await expect(member.call("cards.move", { ids: [held.id], to: "archived" })).rejects.toMatchObject({
    code: "forbidden",
  });
  await expect(router.call("cards.move", { ids: [held.id], to: "ready" })).rejects.toThrow("reviewer's hold");
  expect(await member.call("cards.move", { ids: [own.id], to: "archived" })).toMatchObject([{ cancelled: true }]);
});

test("a card goes back to triage, is parked until a time, and is taken up again once done", async () => {
  const world = createWorld();
  const parent = await world.card();
  const child = await world.card({ parents: [parent.id] });
  const move = async (to: "triage" | "ready" | "scheduled", more = {}) =>
    (await world.owner.call("cards.move", { ids: [parent.id], to, ...more }))[0];

  expect(await move("triage")).toMatchObject({ status: "triage" });
  await move("ready");
  expect(await move("scheduled", { wake_at: 4_000_000_000 })).toMatchObject({ wake_at: 4_000_000_000 });
  await move("ready");
  await world.owner.call("cards.complete", { id: parent.id, summary: "Done" });
  await expect(move("ready")).rejects.toThrow("Say what");

  expect(await move("ready", { reason: "The totals are wrong" })).toMatchObject({ status: "ready" });
  expect(await world.status(child.id)).toBe("todo");
});

test("a move is refused for a card that has come back, asks something else, or has another run", async () => {
  const world = createWorld();
  const [{ id }, other] = [await world.card(), await world.card()];
  const look = async () => {
    const { cards } = await world.owner.call("boards.snapshot", { board: "default" });
    return Object.fromEntries(cards.map((face) => [face.id, stageOf(face)]));
  };
  const move = (to: "ready" | "archived", seen: Seen, ids = [id]) =>
    world.owner.call("cards.move", { ids, to, seen: pick(seen, ids) });

  const untouched = await look();
  await world.owner.call("cards.block", { id, reason: "Which region?" });
  const asking = await look();
  world.clock.advance(1);
  await world.owner.call("cards.unblock", { id });
  await expect(move("archived", untouched)).rejects.toThrow(
    `${id} has changed since you saw it: it has moved, and come`,
  );
  await world.owner.call("cards.block", { id, reason: `May I delete the data? ${"It is old. ".repeat(60)}` });
  await expect(move("ready", asking, [other.id, id])).rejects.toThrow(
    `${id} (it waited on "Which region?", and now waits on "May I delete the data?`,
  );

  // The board shows only the start of so long a question, and a comment changes nothing that a move is about.
  const fresh = await look();
  await world.owner.call("cards.comment", { id, body: "Looking" });
  await move("ready", fresh);
  await world.owner.call("cards.claim", { id });
  const running = await look();
  await world.owner.call("cards.reclaim", { id });
  await world.owner.call("cards.claim", { id });
  await expect(move("archived", running, [id, other.id])).rejects.toThrow(/run \d+ has begun/);
  expect(await world.status(other.id)).toBe("ready");
});
