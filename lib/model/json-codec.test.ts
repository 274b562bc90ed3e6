import { expect, test } from "vitest";
import { list, nullable, required, table } from "./json-codec";

const json = table({ size: required<{ width: number } | null>(), note: nullable<{ text: string }>(), tags: list() });

test("a read keeps keys that the type does not name, and a write stores them again", () => {
  const size = '{"width":1,"depth":{"was":2}}';
  expect(json.size.write(json.size.read({ size }))).toBe(size);
});

test("an absent value is SQL's null in a column that allows it, and JSON's null in one that does not", () => {
  expect([json.note.write(null), json.note.write(undefined), json.tags.write([])]).toEqual([null, null, null]);
  expect(json.size.write(null)).toBe("null");
});

test("a list reads as empty from null, from a stored empty list, and from a row that was not found", () => {
  expect([{ tags: null }, { tags: "[]" }, null].map(json.tags.read)).toEqual([[], [], []]);
  expect(json.note.read(undefined)).toBeNull();
});
