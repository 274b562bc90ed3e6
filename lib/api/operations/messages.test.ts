import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const AREAS = ["cards", "runs", "review", "automation", "fleet", "learning", "people", "views", "upkeep"];
/** A slash command has flags of its own, and a host joins only from a terminal. */
const TYPED = /conversations\/commands|hosts\/join|\.test\.ts$/;

test("a refusal that a page can show names a CLI flag only inside a whole command", () => {
  const files = AREAS.flatMap((area) =>
    readdirSync(`lib/${area}`, { recursive: true }).map((file) => `lib/${area}/${file}`),
  ).filter((file) => file.endsWith(".ts") && !TYPED.test(file));
  const refusals = files.flatMap(
    (file) => readFileSync(file, "utf8").match(/(new Refusal|forbid)\([\s\S]*?\);$/gm) ?? [],
  );
  expect(refusals.length).toBeGreaterThan(200);
  const withoutCommands = (code: string) => code.replace(/muster [^`"]*/g, "").replace(/flag: "[^"]*"/g, "");
  expect(refusals.filter((code) => /[\s(]--[a-z]/.test(withoutCommands(code)))).toEqual([]);
});
