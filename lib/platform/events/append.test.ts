import { expect, test } from "vitest";
import { OWNER } from "@/lib/model/access";
import { type NewEvent, readEvent } from "@/lib/model/events";
import { inWriteTransaction } from "@/lib/platform/context";
import { createWorld } from "@/lib/testing/world";
import { appendEvent } from "./append";

test("the test world refuses a payload with a field that is wrong, missing or not declared", async () => {
  const { app } = createWorld();
  const append = (payload: object) =>
    inWriteTransaction({ app, actor: OWNER }, (ctx) => appendEvent(ctx, { kind: "gate_added", payload } as NewEvent));
  await append({ gate: "lint" });
  for (const payload of [{ gate: 1 }, {}, { gate: "lint", command: "make" }]) {
    await expect(append(payload)).rejects.toThrow('The payload of "gate_added" does not fit');
  }
});

test("a stored event keeps its whole payload, whatever its kind and shape", async () => {
  const world = createWorld();
  const { id } = await world.card();
  const foreign = [
    { kind: "claim_extended", payload: { pid: 7 } },
    { kind: "blocked", payload: { reason: "Stuck", kind: "weather", extra: [1] } },
  ];
  const common = { boardSlug: "default", cardId: id, actor: "hermes", createdAt: world.clock.now() };
  const data = foreign.map(({ kind, payload }) => ({ ...common, kind, payload: JSON.stringify(payload) }));
  await world.app.database.write((db) => db.event.createMany({ data }));

  const events = (await world.show(id)).events.slice(1);
  expect(events).toMatchObject(foreign);
  expect(events.map(readEvent)).toEqual([null, { kind: "blocked", payload: { reason: "Stuck" } }]);
});
