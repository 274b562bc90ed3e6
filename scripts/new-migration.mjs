// Saves the difference between the migrations and prisma/schema.prisma as the next migration.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { migrationNames, migrationsFolder, pendingSql } from "./schema-diff.mjs";

const name = process.argv[2] ?? "";
if (!/^[a-z0-9_]+$/.test(name)) {
  console.error("Usage: npm run migration -- NAME (lower-case letters, digits and _)");
  process.exit(2);
}

const sql = await pendingSql();
if (sql === null) {
  console.log("The migrations already match the schema.");
} else {
  const folder = join(migrationsFolder, `${String(migrationNames().length + 1).padStart(4, "0")}_${name}`);
  mkdirSync(folder);
  writeFileSync(join(folder, "migration.sql"), sql);
  console.log(`Wrote ${join(folder, "migration.sql")}. Read it before you commit it.`);
}
