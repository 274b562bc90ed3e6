import { expect, test } from "vitest";
import { backoffSeconds } from "./backoff";

test("the wait doubles with each failure, up to the longest", () => {
  expect([1, 2, 3, 4, 5000].map((failures) => backoffSeconds(5, failures, 30))).toEqual([5, 10, 20, 30, 30]);
  expect(backoffSeconds(0, 5000)).toBe(0);
});
