import { expect, test } from "vitest";
import { dropMoves } from "./drops";
import { canMove } from "./moves";
import { STATUSES } from "./statuses";

test("every drop is a move that the table of moves allows", () => {
  const drops = STATUSES.flatMap((from) =>
    STATUSES.flatMap((to) => dropMoves(from, to).map((move) => ({ move, from, to }))),
  );

  expect(drops.length).toBeGreaterThan(20);
  expect(drops.filter(({ move, from, to }) => !canMove(move, from, to))).toEqual([]);
});
