import { posix } from "node:path";
import picomatch from "picomatch";
import type { GateSpec } from "@/lib/model/checks";
import type { ChangesView } from "@/lib/model/views/history";

/** A worker cannot change a gate's command, but it can change the test that the command runs. */
export function reliesOn(gate: GateSpec): (file: ChangesView["files"][number]) => boolean {
  const words = gate.command.split(/[\s"'`;&|<>()=]+/).filter((word) => word !== "" && !word.startsWith("-"));
  // A gate sees ignored files, which no diff shows, so a change to what is ignored concerns every gate.
  const named = [...words, ...gate.files, "**/.gitignore"]
    .map((word) => posix.normalize(word).replace(/\/$/, ""))
    .filter((word) => word !== "." && word !== "" && word.length < 1000);
  const matches = picomatch(
    named.flatMap((word) => [word, `${word}/**`]),
    { dot: true, nonegate: true, noextglob: true },
  );
  return ({ path, renamed_from }) => matches(path) || (renamed_from !== null && matches(renamed_from));
}
