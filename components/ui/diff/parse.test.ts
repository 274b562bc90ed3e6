import { expect, test } from "vitest";
import { tokensOf } from "./highlight";
import { parseDiff } from "./parse";

const edit = (path: string, ...lines: string[]) =>
  [
    `diff --git a/${path} b/${path}`,
    "index 1111111..2222222 100644",
    `--- a/${path}`,
    `+++ b/${path}`,
    ...lines,
    "",
  ].join("\n");
const linesOf = (diff: string) => parseDiff(diff).filter((row) => row.kind === "line");

test("each line has its number on its own side, even one that looks like a header", () => {
  const diff = edit(
    "a.sql",
    "@@ -7,2 +7,3 @@",
    " kept",
    "--- a comment",
    "+++ more",
    "+diff --git a/x b/x",
    "\\ No newline at end of file",
  );
  expect(linesOf(diff).map((line) => [line.old, line.new, line.text])).toEqual([
    [7, 7, "kept"],
    [8, null, "-- a comment"],
    [null, 8, "++ more"],
    [null, 9, "diff --git a/x b/x"],
  ]);
  expect(parseDiff(diff)[0]).toMatchObject({ path: "a.sql", added: 2, removed: 1 });
});

test("a file with no changed lines is still listed, with what happened to it", () => {
  const diff = [
    "diff --git a/old name b/new name\nsimilarity index 100%\nrename from old name\nrename to new name",
    "diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755",
    "diff --git a/logo.png b/logo.png\ndeleted file mode 100644\nindex 1111111..0000000\nBinary files a/logo.png and /dev/null differ\n",
  ].join("\n");
  expect(parseDiff(diff)).toMatchObject([
    { path: "new name", facts: ["renamed from old name"] },
    { path: "run.sh", facts: ["mode 100644 to 100755"] },
    { path: "logo.png", facts: ["deleted", "binary"] },
  ]);
});

test("a diff that was cut short keeps its whole files, and shows the rest as it is", () => {
  const rows = parseDiff(
    edit("a.js", "@@ -1 +1 @@", "-a", "+b") + edit("b.js", "@@ -1,9 +1,9 @@", "+half", "[Cut at 20 MiB]"),
  );
  expect(rows.filter((row) => row.kind === "file").map((file) => file.path)).toEqual(["a.js", "b.js"]);
  expect(rows).toContainEqual({ kind: "note", text: "+half" });
});

test("highlighting follows a comment across lines, keeps markup as text, and reveals reordering marks", () => {
  const [, inside, code] = linesOf(edit("a.ts", "@@ -0,0 +1,3 @@", "+/*", "+<b>\u202e */", "+return 1;")).map(tokensOf);
  expect(inside).toEqual([{ text: "<b><U+202E> */", className: "hljs-comment" }]);
  expect(code?.[0]).toEqual({ text: "return", className: "hljs-keyword" });
});
