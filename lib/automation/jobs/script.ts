import { realpathSync, statSync } from "node:fs";
import { extname } from "node:path";
import type { JobSpec } from "@/lib/model/jobs";
import { shellQuote } from "@/lib/model/shell";
import type { Home } from "@/lib/platform/system/home";
import { isWithin } from "@/lib/platform/system/paths";

const INTERPRETERS: Record<string, string> = {
  ".sh": "bash",
  ".bash": "bash",
  ".py": "python3",
  ".js": "node",
  ".mjs": "node",
};

export function commandOf(home: Home, { script, command }: JobSpec): string | null {
  if (script === null) return command;
  const path = home.path("scripts", script);
  const executable = ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o111) !== 0;
  // Hermes runs whatever is no shell script with Python.
  const interpreter = INTERPRETERS[extname(script)] ?? (executable ? "" : "python3");
  return `exec ${interpreter} ${shellQuote(path)}`;
}

/** Why the script cannot run, if it cannot. Only an admin can put a file in the folder, so nothing outside it runs. */
export function scriptProblem(home: Home, script: string): string | null {
  try {
    const path = realpathSync(home.path("scripts", script));
    if (!isWithin(realpathSync(home.path("scripts")), path))
      return `The script ${script} leads out of the scripts folder.`;
    return statSync(path).isFile() ? null : `The script ${script} is not a file.`;
  } catch {
    return `There is no file ${script} in the data folder's scripts folder.`;
  }
}
