import { expect, test } from "vitest";
import { clip } from "./format";

test("clip keeps the start, the end or both, and counts the mark in the length", () => {
  expect(clip("abcde", 5)).toBe("abcde");
  expect(clip("abcdef", 5)).toBe("abcd…");
  expect(clip("abcdef", 5, { head: 0 })).toBe("…cdef");
  expect(clip("abcdefghijkl", 8, { head: 0.5, mark: (leftOut) => `[${leftOut}]` })).toBe("ab[8]kl");
});

test("clip leaves out the whole of a character that the cut would split", () => {
  expect(clip("😀😀😀😀", 4)).toBe("😀…");
  expect(clip("😀😀😀😀", 4, { head: 0 })).toBe("…😀");
});
