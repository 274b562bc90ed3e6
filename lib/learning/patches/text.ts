import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { applyPatch, diffArrays, parsePatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { decodeText } from "@/lib/model/decode";
import { messageOf, Refusal } from "@/lib/model/errors";

/** Past this, a diff is slow to find and no help to read, so it shows the whole file replaced. */
const MAX_EDITS = 1000;

const WITH_MARK = {
  "utf-8": (text: string) => Buffer.from(`\uFEFF${text}`),
  "utf-16le": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "utf-16be": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
};

/** Proposals are made and shown in this form, whatever the file's own: with no byte order mark, and with LF. */
export function plain(content: string | Buffer, source: string): string {
  return withLineFeeds(decodeText(Buffer.from(content), source));
}

export function textOf(bytes: Buffer | null, target: string): string | null {
  return bytes && plain(bytes, target);
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** The new text in the old file's encoding. An unchanged line keeps its own ending, and a new one gets the usual. */
export function encodeLike(old: Buffer | null, text: string): Buffer {
  if (old === null) return Buffer.from(text);
  const raw = decodeText(old, "The file");
  const marked = getBOMEncoding(old);
  const encode = marked ? WITH_MARK[marked] : (one: string) => Buffer.from(one);
  const endings: string[] = raw.match(/\r\n?|\n/g) ?? [];
  const count = (kind: string): number => endings.filter((ending) => ending === kind).length;
  const [usual = "\n", ...others] = [...new Set(endings)].sort((a, b) => count(b) - count(a));
  const oldLines: string[] = raw.match(/[^\r\n]*(\r\n?|\n)|[^\r\n]+/g) ?? [];
  const changes =
    others.length > 0 && diffArrays(oldLines.map(withLineFeeds), linesOf(text), { maxEditLength: MAX_EDITS });
  if (!changes) return encode(text.replaceAll("\n", usual));
  const parts = changes.map(({ added, removed, value }) => {
    if (added) return value.join("").replaceAll("\n", usual);
    const kept = oldLines.splice(0, value.length).join("");
    return removed ? "" : kept;
  });
  return encode(parts.join(""));
}

export function applyDiff(old: string, diff: string, target: string): string {
  const refuse = (cause: string): never => {
    const message = `The diff ${cause}. Read ${target} again and fix the diff, or give the whole new text instead.`;
    throw new Refusal("invalid", message, { field: "diff" });
  };
  let patches: ReturnType<typeof parsePatch> = [];
  try {
    patches = parsePatch(plain(diff, "it")).filter(({ hunks }) => hunks.length > 0);
  } catch (error) {
    refuse(`cannot be read (${messageOf(error)})`);
  }
  const [patch, second] = patches;
  if (!patch) return refuse("has no hunk, such as @@ -1,2 +1,3 @@");
  if (second) return refuse("changes more than one file");
  const patched = applyPatch(old, patch);
  return patched === false ? refuse("does not fit the file as it is now") : patched;
}

/** In git's form, which is what the review screen and `git apply` read. */
export function unifiedDiff(path: string, old: string | null, text: string): string {
  const found = structuredPatch("", "", old ?? "", text, undefined, undefined, {
    context: 3,
    maxEditLength: MAX_EDITS,
  });
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  return [
    `diff --git a/${path} b/${path}`,
    ...(old === null ? ["new file mode 100644", "--- /dev/null"] : [`--- a/${path}`]),
    `+++ b/${path}`,
    ...(found?.hunks ?? [replacement(old ?? "", text)]).flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]),
    "",
  ].join("\n");
}

function replacement(old: string, text: string): StructuredPatchHunk {
  const signed = (sign: string, whole: string): string[] =>
    linesOf(whole).flatMap((line) =>
      line.endsWith("\n") ? sign + line.slice(0, -1) : [sign + line, "\\ No newline at end of file"],
    );
  const lines = [...signed("-", old), ...signed("+", text)];
  return { oldStart: 1, oldLines: linesOf(old).length, newStart: 1, newLines: linesOf(text).length, lines };
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Zero-width, direction and tag characters: a model reads them, and the reviewer cannot. */
export function addsHiddenCharacters(diff: string): boolean {
  return /(^|\n)\+[^\n]*[\u200B\u202A-\u202E\u2060-\u2069\uFEFF\u{E0000}-\u{E007F}]/u.test(diff);
}
