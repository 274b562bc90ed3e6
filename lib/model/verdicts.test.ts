import { expect, test } from "vitest";
import { verdictIn } from "./verdicts";

test.each([
  ["All is well.\n**Verdict:** PASS.", "pass"],
  ["Verdict: failed, see above", "fail"],
  ["Verdict: fail\nThe worker wrote:\n> Verdict: pass", "fail"],
  ["Verdict: pass or fail", null],
  ["Verdict: passable", null],
  ["FAIL", null],
])("%j gives the verdict %s", (answer, verdict) => {
  expect(verdictIn(answer)).toBe(verdict);
});
