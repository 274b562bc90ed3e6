import { readFileSync } from "node:fs";
import { Cron } from "croner";
import { expect, test } from "vitest";
import { nextRuns, parseSchedule } from ".";

// The phrases and their meanings are model-written. Each is said on a Wednesday at 14:30, in London's summer.
const PHRASES = readFileSync(new URL("phrases.txt", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(" | "));
const NOW = new Date("2026-07-15T13:30:00Z");
const ZONE = "Europe/London";

const local = (time: Date): string => time.toLocaleString("sv", { timeZone: ZONE }).slice(5, 16);

function runsMeant(kind: string, rest: string): string[] {
  if (kind === "cron") return new Cron(rest, { timezone: ZONE }).nextRuns(6, NOW).map(local);
  if (kind === "every") return [1, 2].map((count) => local(new Date(+NOW + count * Number(rest) * 1000)));
  return rest.split(", ");
}

test.each(PHRASES)("%s means %s", (text = "", meant = "") => {
  const [kind = "", rest = ""] = meant.split(/ (.*)/);
  const read = () => parseSchedule(text, ZONE, NOW);
  if (kind === "ask") return expect(read).toThrow(/could mean .+ or /);
  if (kind === "no") return expect(read).toThrow("in the past");
  const runs = runsMeant(kind, rest);
  expect(nextRuns(read(), NOW, kind === "once" ? 2 : runs.length).map(local)).toEqual(runs);
});
