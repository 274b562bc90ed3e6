import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { canMove, MOVES } from "@/lib/model/moves";
import { STATUSES } from "@/lib/model/statuses";
import { dice, historyOn } from "@/lib/testing/history";
import { brokenInvariants } from "@/lib/testing/invariants";
import { answerTo } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

// Only `moveCard` asks about a destination, so its questions show which moves were made.
vi.mock("@/lib/model/moves", { spy: true });

test("random histories keep every invariant, and reach every status and every move", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.noBias(dice), { maxLength: 400, size: "max" }), async (history) => {
      const world = createWorld();
      const play = await historyOn(world);
      for (const roll of history) {
        if ((await answerTo(play(roll))) === "ok") expect(brokenInvariants(world.app.home)).toEqual([]);
      }
    }),
    {
      seed: Number(process.env.HISTORY_SEED ?? 1),
      numRuns: Number(process.env.HISTORY_RUNS ?? 16),
      unbiased: true,
      endOnFailure: true,
    },
  );

  const made = vi.mocked(canMove).mock.calls.filter(([, , to]) => to !== undefined);
  expect(new Set(made.map(([move]) => move))).toEqual(new Set(Object.keys(MOVES)));
  expect(new Set(made.flatMap(([, from, to]) => [from, to]))).toEqual(new Set(STATUSES));
}, 900_000);

test("the checker notices data that is wrong", async () => {
  const world = createWorld();
  const parent = await world.card();
  const { id } = await world.card({ parents: [parent.id] });
  await world.app.database.write(async (db) => {
    await db.card.update({ where: { id }, data: { status: "ready" } });
    await db.link.create({ data: { parentId: id, childId: parent.id, kind: "gates" } });
    await db.tally.deleteMany({ where: { status: "ready" } });
  });

  const found = brokenInvariants(world.app.home).join("\n");
  for (const rule of ["last move", "no unfinished parent", "tallies", "cycle", "attention"])
    expect(found).toContain(rule);
});
