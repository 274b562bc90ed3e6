import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { MOVES } from "./moves";

test("the manual's table of moves is the engine's", () => {
  const manual = readFileSync(new URL("../../docs/reference/cards.md", import.meta.url), "utf8");
  const section = manual.split(/^## /m).find((part) => part.startsWith("Moves")) ?? "";

  const documented = [...section.matchAll(/^\| `(\w+)` \| (.+?) \| (.+?) \|/gm)].map((row) => row.slice(1));

  expect(documented).toEqual(
    Object.entries(MOVES).map(([move, { from, to }]) => [move, from.join(", "), to.join(", ")]),
  );
});
