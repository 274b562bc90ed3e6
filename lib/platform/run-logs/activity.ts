import { stripVTControlCharacters } from "node:util";
import { clip, firstLine } from "@/lib/model/format";
import { holdsSlot } from "@/lib/model/outcomes";
import type { Run } from "@/lib/platform/db";
import type { Home } from "@/lib/platform/system/home";
import { RunLog } from "./run-log";

const TAIL_BYTES = 2048;

/** What a worker last said: its heartbeat's note or its last line of output, whichever is newer. */
export function latestActivity(
  home: Home,
  run: Pick<Run, "id" | "boardSlug" | "note" | "lastHeartbeatAt" | "phase">,
): { line: string | null; logSize: number; writtenAt: Date | null } {
  const log = new RunLog(home, run);
  const { size: logSize, modifiedAt } = log.stat();
  const facts = { logSize, writtenAt: modifiedAt };
  // No worker speaks for a parked run: its note says what it waits for.
  if (!holdsSlot(run.phase)) return { line: run.note && firstLine(run.note, 400), ...facts };
  if (run.note && run.lastHeartbeatAt && (!modifiedAt || run.lastHeartbeatAt >= modifiedAt)) {
    return { line: firstLine(run.note), ...facts };
  }
  const lines = stripVTControlCharacters(log.read(-TAIL_BYTES, TAIL_BYTES).text).split(/[\r\n]+/);
  const line = lines.findLast((candidate) => candidate.trim() !== "");
  return { line: line ? clip(line.trim(), 200) : null, ...facts };
}
