import { expect, test } from "vitest";
import { parseYaml } from "./yaml";

test.each([
  ["a:\n\tb: 1\n", /Line 2 .* tab. Indent with spaces/],
  ["a: |\n\ttext\n", /Line 2 .* tab. Indent with spaces/],
  ["a:\n\u00A0\u00A0b: 1\n", /Line 2 .* no-break space/],
  ["a: 1\nb:\u00A02\n", /Line 2 .* no-break space/],
  ["-\u00A0a\n", /Line 1 .* no-break space/],
  ["a: [b,\u00A0c]\n", /Line 1 .* no-break space/],
  ["a: b\u00A0# a comment\n", /Line 1 .* no-break space/],
])("%j is refused with its line and the fix", (text, message) => {
  expect(() => parseYaml(text)).toThrow(message);
});

test("tabs and no-break spaces stay where YAML allows them, and aliases are followed", () => {
  const text = 'a: &size 5\u00A0km\nb: "x:\u00A0y"\nc: |\n  \tz:\u00A0\nd: &list [\n \t*size]\ne: *list\n';
  const list = ["5\u00A0km"];
  expect(parseYaml(text)).toEqual({ a: "5\u00A0km", b: "x:\u00A0y", c: "\tz:\u00A0\n", d: list, e: list });
});
