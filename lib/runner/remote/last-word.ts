import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { HostStanding } from "@/lib/model/views/hosts";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";

/** What the server last said about this host, for the verbs that must answer while the server cannot be reached. */
export interface LastWord extends Pick<HostStanding, "drained" | "refused" | "unknown_gates"> {
  /** Why the server no longer takes this host's token, and what to do. */
  shut_out: string | null;
}

export const NO_WORD: LastWord = { drained: false, refused: [], unknown_gates: [], shut_out: null };

export function readLastWord(home: Home): LastWord {
  return { ...NO_WORD, ...JSON.parse(readIfPresent(pathIn(home)) ?? "{}") };
}

export function keepLastWord(home: Home, word: LastWord): void {
  mkdirSync(dirname(pathIn(home)), { recursive: true });
  writeAtomically(pathIn(home), JSON.stringify(word));
}

export function forgetLastWord(home: Home): void {
  rmSync(pathIn(home), { force: true });
}

function pathIn(home: Home): string {
  return home.path("runner", "standing.json");
}
