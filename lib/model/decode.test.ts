import { expect, test } from "vitest";
import { decodeText } from "./decode";

const little = (text: string) => Buffer.from(text, "utf16le");
const big = (text: string) => little(text).swap16();
const TEXTS = ["Naïve café ✓ 😀\r\nsecond line\r\n", "Привет", "日本語の文章を書きました。これは確認用です。\r\n", "a"];

test.each([...TEXTS, "", "naïve", "\uFFFD", "\x1b[31mred\x07", '<meta charset="latin1"> café'])(
  "%j reads the same as UTF-8, and as UTF-8 or UTF-16 with a byte order mark",
  (text) => {
    expect(decodeText(Buffer.from(text), "f")).toBe(text);
    for (const encode of [(plain: string) => Buffer.from(plain), little, big]) {
      expect(decodeText(encode(`\uFEFF${text}`), "f")).toBe(text);
    }
  },
);

test.each(TEXTS)("%j is refused as UTF-16 without a mark", (text) => {
  for (const encode of [little, big]) {
    expect(() => decodeText(encode(text), "f")).toThrow(/without a byte order mark. Save it as UTF-8/);
  }
});

test.each([
  [Buffer.from("fine\ncafé", "latin1"), /not UTF-8 at line 2.*Windows-1252/],
  [Buffer.from("some text with one\0stray byte in it."), /NUL bytes/],
  [little("\uFEFFcut").subarray(0, 7), /cut off/],
  [Buffer.from("fffe000061000000", "hex"), /UTF-32/],
])("bytes that are not text are refused by their cause (%#)", (bytes, message) => {
  expect(() => decodeText(bytes, "f")).toThrow(message);
});

test("the start of a file may end inside a character", () => {
  expect(decodeText(Buffer.from("café").subarray(0, 4), "f", { partial: true })).toBe("caf");
});
