import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Home } from "@/lib/platform/system/home";
import { tempFolder } from "@/lib/testing/world";
import { RunLog } from "./run-log";

const logOf = (limitBytes: number) => new RunLog(new Home(tempFolder()), { id: 1, boardSlug: "default" }, limitBytes);

function readAll(log: RunLog, step: number) {
  let text = "";
  for (let offset = 0; offset < log.stat().size; ) {
    const slice = log.read(offset, step);
    expect(slice.next_offset).toBeGreaterThan(offset);
    text += slice.text;
    offset = slice.next_offset;
  }
  return text;
}

test("a log at its limit is whole; past it, the head and the tail are kept and the gap is named", () => {
  const log = logOf(100);
  expect(log.read(0, 10)).toEqual({ text: "", offset: 0, next_offset: 0, size: 0 });
  log.append("h".repeat(50) + "m".repeat(50));
  expect(readAll(log, 1000)).toBe("h".repeat(50) + "m".repeat(50));

  log.append("m".repeat(850));
  log.append("t".repeat(50));

  expect(readAll(log, 1000)).toBe(`${"h".repeat(50)}\n[… 900 B of output dropped …]\n${"t".repeat(50)}`);
  expect(readdirSync(log.folder)).toHaveLength(10);
  expect(log.read(-3, 10)).toEqual({ text: "ttt", offset: 997, next_offset: 1000, size: 1000 });
});

test.each([4, 5, 6, 7, 11])("reading %i bytes at a time splits and loses no character", (step) => {
  const log = logOf(130);
  const text = "aé日😀\uFFFD".repeat(9);
  for (const character of text) log.append(character);

  expect(readAll(log, step)).toBe(text);
});

test("a read that starts inside a character skips to the next", () => {
  const log = logOf(100);
  log.append("😀日");

  expect([-6, -4, -3, -1].map((offset) => log.read(offset, 100).text)).toEqual(["日", "日", "日", ""]);
});
