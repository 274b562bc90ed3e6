import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readIfPresent } from "@/lib/platform/system/files";

const CHAOS_CHECKS = "../../e2e/chaos/checks.ts";

/** The titles of a file's tests that run. A skipped test, a comment or any other string does not count. */
function titlesIn(path: string, source: string) {
  const declared =
    path === CHAOS_CHECKS
      ? /^ {2}"([^"\n]+)": \(/gm
      : /^\s*(?:(?:test|it)(?:\.each\(.*\))?|\](?: as const)?\))\(\s*"([^"\n]+)",/gm;
  return path === CHAOS_CHECKS || /\.(test|spec)\.tsx?$/.test(path)
    ? [...source.matchAll(declared)].map(([, title]) => title)
    : [];
}

function faultsOf(page: string, read: (path: string) => string | null) {
  const rows = page.split("\n").filter((line) => /^\| (?!Promise \||--- \|)/.test(line));
  if (rows.length === 0) return ["There are no promises"];
  return rows.flatMap((row) => {
    const [promise, limit, tests = ""] = row
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim());
    const links = [...tests.matchAll(/\[([^\]]+)\]\(([^)]+)\)/g)];
    if (!limit || links.length === 0) return `"${promise}" needs a limit and a test`;
    return links
      .filter(([, title, path]) => !titlesIn(path, read(path) ?? "").includes(title))
      .map(([, title, path]) => `${path} has no test "${title}"`);
  });
}

test("every guarantee has a limit, and names tests that exist", () => {
  const page = readFileSync("docs/internals/guarantees.md", "utf8");
  expect(faultsOf(page, (path) => readIfPresent(join("docs/internals", path)))).toEqual([]);
});

test.each([
  ["gone with its file", null],
  ["renamed", 'test("it holds up", () => {});'],
  ["skipped", 'test.skip("it holds", () => {});'],
  ["commented out", '// test("it holds", () => {});'],
])("a test that is %s is noticed", (_, source) => {
  const page = "| A promise | A limit | [it holds](../a.test.ts) |";
  expect(faultsOf(page, () => 'test("it holds", () => {});')).toEqual([]);
  expect(faultsOf(page, () => source)).toEqual(['../a.test.ts has no test "it holds"']);
});

test("a promise without a test is noticed", () => {
  expect(faultsOf("| A promise | A limit | Trust us |", () => null)).toEqual(['"A promise" needs a limit and a test']);
});
