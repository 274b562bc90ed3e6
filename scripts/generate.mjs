// Writes lib/platform/db/generated: the Prisma client, and the migrations as a module that bundles can carry.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

execFileSync(process.execPath, [join(root, "node_modules/prisma/build/index.js"), "generate"], {
  cwd: root,
  stdio: ["ignore", "ignore", "inherit"],
  // Generating never runs the schema engine, but Prisma downloads one unless it is shown an executable.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
});

const folder = join(root, "prisma/migrations");
const migrations = readdirSync(folder)
  .filter((name) => /^\d{4}_/.test(name))
  .sort()
  .map((name) => ({ name, sql: readFileSync(join(folder, name, "migration.sql"), "utf8") }));
writeFileSync(
  join(root, "lib/platform/db/generated/migrations.ts"),
  `export const MIGRATIONS: readonly { name: string; sql: string }[] = ${JSON.stringify(migrations, null, 2)};\n`,
);
