import { expect, test } from "vitest";
import { neighbour, successor } from "./neighbour";

test.each([
  ["b", "acd", "c"],
  ["b", "xad", "d"],
  ["d", "abc", "c"],
  ["b", "x", "x"],
  ["b", "", undefined],
  ["z", "abcd", "a"],
])("after %s is decided in abcd, and %j is left, %s opens", (decided, left, next) => {
  expect(successor(decided, [..."abcd"], [...left])).toBe(next);
});

test("the keys step on from where a card was before it left the queue", () => {
  expect([1, -1].map((by) => neighbour("c", by, [..."abcd"], [..."abd"]))).toEqual(["d", "b"]);
});
