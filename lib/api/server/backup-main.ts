// Takes one backup for the workers process.
import { constants, setPriority } from "node:os";
import { siteOf, takeBackup } from "@/lib/api/operations";
import { isRefusal } from "@/lib/model/errors";
import { processEnvironment } from "@/lib/platform/system/environment";
import { tellParent } from "./entries";

try {
  setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
} catch {
  // Muster already runs at a lower one.
}

try {
  await takeBackup(siteOf(processEnvironment()), { kind: process.argv[2] === "daily" ? "daily" : "manual" });
} catch (error) {
  if (!isRefusal(error)) throw error;
  await tellParent({ type: "refused", error: error.toJSON() });
  process.exitCode = 1;
}
