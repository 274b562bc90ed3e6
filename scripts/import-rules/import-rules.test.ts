import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "@/lib/testing/world";
import { inRoot } from "../lib/project.mjs";

const FORBIDDEN = {
  components: [
    ...["@/lib/api/operations", "@/lib/platform/db", "@/lib/platform/system/home", "@/app/actions"],
    ...["node:fs", "../lib/cards"],
  ],
  "components/card": ["@/components/board/board", "../board/board", "@/components/shell/shell"],
  "components/shared/run": ["@/components/card/timeline", "../../card/timeline"],
  "components/ui": ["@/components/shared/mark"],
  "components/data": ["@/components/ui/button"],
  "components/unheard-of": ["@/components/ui/button"],
  app: [
    ...["@/lib/platform/db", "@/lib/platform/context", "@/lib/cards", "@/lib/unheard-of", "@prisma/client"],
    "@/lib/testing/world",
  ],
  workers: ["@/lib/platform/db", "@/lib/fleet/dispatch/plan", "@/lib/testing/world"],
  "lib/model": ["@/lib/platform/system/clock", "node:fs", "react", "../platform/system/clock"],
  "lib/model/views": ["../../platform/db"],
  "lib/platform/net/a2a": ["@/lib/platform/context"],
  "lib/platform/system": ["@/lib/platform/db"],
  "lib/platform/db": ["@/lib/cards", "next/server"],
  "lib/platform/workspaces": ["@/lib/platform/db"],
  "lib/api/http": ["@/lib/platform/db", "@/lib/platform/context", "@/lib/api/operations/registry", "@/lib/cli"],
  "lib/api/client": ["@/lib/platform/db"],
  "lib/api/operations": ["@/lib/runner", "@/lib/cards/move", "@/lib/cards/boards/store"],
  "lib/cli": ["@/lib/cards", "../platform/db", "better-sqlite3"],
  "lib/runner": ["@/lib/runs", "@/workers/main", "@/lib/cli", "@/lib/platform/net"],
  "lib/cards": ["@/lib/runs", "@/lib/learning/patches", "../runs", "@/lib/unheard-of"],
  "lib/automation/jobs/webhooks": ["@/lib/fleet", "../../../fleet"],
  "lib/review/new-feature": [
    ...["@/lib/cards/move", "../../cards/move", "@/lib/api/operations", "@/lib/api/operations/types", "@/lib/cli"],
    ...["@/lib/testing/world", "@/app/actions", "@/components/ui", "react", "next/headers", "@prisma/client"],
  ],
  "lib/unheard-of": ["@/lib/cards", "@/lib/model/time"],
};

const ALLOWED = {
  components: ["@/lib/model/why", "@/lib/api/operations/types", "react"],
  "components/board/moves": ["@/components/card/moves", "@/components/ui/button", "../cells"],
  app: ["@/lib/api/operations", "@/components/ui/button", "next/headers"],
  workers: ["@/lib/automation/jobs", "@/lib/runner"],
  "lib/model/views": ["../lanes", "zod"],
  "lib/platform/db": ["better-sqlite3", "@/lib/platform/system/home"],
  "lib/runner": ["@/lib/platform/workspaces", "@/lib/api/operations/types", "@/lib/platform/net/client"],
  "lib/review/new-feature": [
    ...["@/lib/cards", "@/lib/cards/boards", "@/lib/platform/db", "@/lib/platform/context", "@/lib/model/views/card"],
    ...["./store", "../checks/decide"],
  ],
};

/** Lints each import in a file of its own, under the project's rules, and returns those that passed or failed. */
function lint(table: Record<string, string[]>, write = (source) => `import { thing } from "${source}";`) {
  const folder = tempFolder();
  for (const file of ["biome.json", ".gitignore", "scripts/import-rules"])
    cpSync(inRoot(file), join(folder, file), { recursive: true });
  const cases = Object.entries(table).flatMap(([layer, sources]) =>
    sources.map((source, index) => ({ file: `${layer}/case-${index}.ts`, source, label: `${layer} → ${source}` })),
  );
  for (const { file, source } of cases) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), `${write(source)}\n\nexport const used = thing;\n`);
  }
  const args = ["lint", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(inRoot("node_modules/.bin/biome"), args, { cwd: folder, encoding: "utf8" });
  const labels = (failed: boolean) => cases.filter(({ file }) => stdout.includes(file) === failed).map((c) => c.label);
  return { failed: labels(true), passed: labels(false) };
}

test("an import against the direction fails the lint, also from a folder that the rules do not name", () => {
  expect(lint(FORBIDDEN).passed).toEqual([]);
});

test("an import along the direction passes", () => {
  expect(lint(ALLOWED).failed).toEqual([]);
});

test("an import that waits until it is needed obeys the same rules", () => {
  expect(lint(FORBIDDEN, (source) => `const thing = import("${source}");`).passed).toEqual([]);
});

test.each([
  ["lib", "areas", ["testing"]],
  ["components", "components", []],
])("%s holds the folders that its rule orders, and nothing else", (folder, rule, others) => {
  const [, order] = /\$order = "(.*)"/.exec(readFileSync(inRoot(`scripts/import-rules/${rule}.grit`), "utf8"));
  expect(readdirSync(inRoot(folder)).sort()).toEqual([...order.split(" "), ...others].sort());
});
