import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "@/lib/testing/world";
import { inRoot } from "./lib/project.mjs";

const FORBIDDEN = {
  components: ["@/lib/operations", "@/lib/db", "@/lib/system/home", "@/app/actions", "node:fs", "../lib/cards"],
  app: ["@/lib/db", "@/lib/core", "@/lib/cards", "@/lib/unheard-of", "@prisma/client", "@/lib/testing/world"],
  workers: ["@/lib/db", "@/lib/dispatch/plan", "@/lib/testing/world"],
  "lib/model": ["@/lib/system/clock", "node:fs", "react", "../system/clock"],
  "lib/model/views": ["../../db"],
  "lib/system": ["@/lib/db"],
  "lib/db": ["@/lib/cards", "next/server"],
  "lib/http": ["@/lib/db", "@/lib/core", "@/lib/operations/registry"],
  "lib/cli": ["@/lib/cards", "../db", "better-sqlite3"],
  "lib/client": ["@/lib/db"],
  "lib/runner": ["@/lib/runs", "@/workers/main"],
  "lib/workspaces": ["@/lib/db"],
  "lib/operations": ["@/lib/http", "@/lib/cards/move"],
  "lib/unheard-of": [
    ...["@/lib/cards/move", "../cards/move", "@/lib/operations", "@/lib/operations/types", "@/lib/cli"],
    ...["@/lib/testing/world", "@/app/actions", "@/components/ui", "react", "next/headers", "@prisma/client"],
  ],
};

const ALLOWED = {
  components: ["@/lib/model/why", "@/lib/operations/types", "react"],
  app: ["@/lib/operations", "@/components/ui/button", "next/headers"],
  "lib/model/views": ["../lanes", "zod"],
  "lib/db": ["better-sqlite3", "@/lib/system/home"],
  "lib/runner": ["@/lib/workspaces", "@/lib/operations/types"],
  "lib/unheard-of": ["@/lib/cards", "@/lib/db", "@/lib/core", "@/lib/model/views/card", "./store"],
};

/** Lints each import in a file of its own, under the project's rules, and returns those that passed or failed. */
function lint(table: Record<string, string[]>) {
  const folder = tempFolder();
  for (const file of ["biome.json", ".gitignore", "scripts/relative-imports.grit"])
    cpSync(inRoot(file), join(folder, file));
  const cases = Object.entries(table).flatMap(([layer, sources]) =>
    sources.map((source, index) => ({ file: `${layer}/case-${index}.ts`, source, label: `${layer} → ${source}` })),
  );
  for (const { file, source } of cases) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), `import { thing } from "${source}";\n\nexport const used = thing;\n`);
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
