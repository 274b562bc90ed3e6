import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "@/lib/model/shell";
import { writeAtomically } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";

/** Writes the `muster` that workers run, and returns its folder. It tells the CLI that it is inside a worker. */
export function installCliShim(home: Home, cliPath: string): string {
  const folder = home.bin;
  home.createWorkFolders();
  mkdirSync(folder, { recursive: true });
  const script = `#!/bin/sh\nMUSTER_WORKER=1 exec ${shellQuote(process.execPath)} ${shellQuote(cliPath)} "$@"\n`;
  writeAtomically(join(folder, "muster"), script, 0o755);
  return folder;
}
