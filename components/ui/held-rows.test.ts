import { expect, test } from "vitest";
import { type HeldRow, type Hold, heldRows } from "./held-rows";

const rows = (...entries: string[]): HeldRow<string>[] =>
  entries.map((entry) => ({ key: entry.toLowerCase(), entry, gone: false }));
const after = (shown: HeldRow<string>[], live: HeldRow<string>[], hold: Hold): string =>
  heldRows(shown, live, hold)
    .map(({ entry, gone }) => (gone ? `(${entry})` : entry))
    .join(" ");

test.each<[Hold, string]>([
  ["none", "d C a"],
  ["still", "a (b) C"],
  ["kept", "a (b) C d"],
])("a list that is held %s, while one entry leaves, one changes and one arrives, shows %s", (hold, shown) => {
  expect(after(rows("a", "b", "c"), rows("d", "C", "a"), hold)).toBe(shown);
});

test("an entry that comes back is no longer gone, and an empty list has nothing to hold", () => {
  expect(after(heldRows(rows("a", "b"), rows("b"), "still"), rows("b", "a"), "still")).toBe("a b");
  expect(after([], rows("a"), "still")).toBe("a");
});
