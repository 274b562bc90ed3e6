// Checks and migrates the database, in a process that ends, so that the supervisor never holds Prisma in memory.
import { chmodSync } from "node:fs";
import { openApp } from "@/lib/api/operations";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { processEnvironment } from "@/lib/platform/system/environment";
import { errorCode } from "@/lib/platform/system/files";
import { tellParent } from "./entries";

try {
  const app = openApp({ name: "prepare", env: processEnvironment(), thorough: !process.argv.includes("--quick") });
  // A folder that someone made by hand is usually readable by all.
  chmodSync(app.home.root, 0o700);
  await app.database.close();
  await tellParent({ type: "ready" });
} catch (error) {
  if (!isRefusal(error) && !errorCode(error)) throw error;
  const refusal = isRefusal(error)
    ? error
    : new Refusal("unavailable", `Cannot use the data folder: ${messageOf(error)}`);
  await tellParent({ type: "refused", error: refusal.toJSON() });
  process.exitCode = 1;
}
