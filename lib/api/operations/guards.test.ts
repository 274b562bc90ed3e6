import { expect, test } from "vitest";
import { inputSchemaOf } from "@/lib/api/http/input";
import { guardOf, takesSeen } from "@/lib/platform/context";
import { sampleOf } from "@/lib/testing/http/samples";
import { UNGUARDED } from "@/lib/testing/http/unguarded";
import { brief, NAMES, startWalk } from "@/lib/testing/http/walk";
import { OPERATIONS } from "./registry";

const guardFor = (name) => guardOf(OPERATIONS[name]);

test("every write describes its guard, or is listed with the reason why it needs none", () => {
  // A runner's writes are bound to its own id and its runs' ids.
  const writes = NAMES.filter((name) => OPERATIONS[name].mode !== "read" && !name.startsWith("runner."));
  const listed = Object.values(UNGUARDED).flatMap((names) => names.trim().split(/\s+/));
  expect(writes.filter((name) => !guardFor(name)).sort()).toEqual(listed.sort());
});

test("a guard that is a field names one of the operation's fields", () => {
  const fields = NAMES.flatMap((name) => (guardFor(name)?.field ? [[name, guardFor(name).field]] : []));
  expect(fields.filter(([name, field]) => !inputSchemaOf(name).properties[field])).toEqual([]);
});

test("every write that takes `seen` refuses a stale one, says what changed, and writes nothing", async () => {
  const walk = await startWalk();
  const guarded = NAMES.filter((name) => takesSeen(guardFor(name)));
  expect(guarded).toContain("cards.shelve");
  for (const name of guarded) {
    const sample = sampleOf(name, walk.things);
    const send = (seen) => walk.call(name, { ...sample, seen }, walk.live.admin, { byName: true });
    const unknown = await send({ nonsense: 1 });
    const [, field] = /Its fields are (\w+)/.exec(unknown.body) ?? [];
    expect(field, `${name}: ${brief(unknown)}`).toBeDefined();

    const stale = await send({ [field]: "as it never was" });
    expect([name, stale.status, stale.wrote]).toEqual([name, 409, false]);
    const { changed } = JSON.parse(stale.body).error;
    expect(changed, name).toMatchObject([{ field, saw: "as it never was" }]);

    const [fresh, plain] = [await send({ [field]: changed[0].now }), await send(undefined)];
    expect([name, fresh.status]).toEqual([name, plain.status]);
  }
});
