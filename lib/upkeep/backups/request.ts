// A request for a backup is a file, in a folder that the workers process watches for it alone. Waking on the
// database's notifier instead would cost a look at every commit.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Home } from "@/lib/platform/system/home";

export function requestFile(home: Home): string {
  return home.path("signals", "backup", "request");
}

export function isRequested(home: Home): boolean {
  return existsSync(requestFile(home));
}

export function fileRequest(home: Home): void {
  mkdirSync(dirname(requestFile(home)), { recursive: true });
  writeFileSync(requestFile(home), "");
}

export function clearRequest(home: Home): void {
  rmSync(requestFile(home), { force: true });
}
