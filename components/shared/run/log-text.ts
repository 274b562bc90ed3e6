import { read } from "@/components/data/api";
import { logTail } from "@/components/data/queries";
import type { Output } from "@/lib/api/operations/types";

export type LogText = Output<"runs.log">;

/** The most that a page keeps of a log, however long the run goes on. */
const WINDOW = 200_000;

/** What is known of a log, with whatever has been written since. A reader far behind jumps to the tail. */
export async function extendLog(runId: number, known?: LogText): Promise<LogText> {
  if (!known) return read("runs.log", logTail(runId));
  const next = await read("runs.log", { run_id: runId, offset: known.next_offset, limit: WINDOW });
  if (next.next_offset < next.size) {
    if (next.size - known.next_offset > WINDOW) return read("runs.log", logTail(runId));
    next.finished = false;
  }
  const text = known.text + next.text;
  return { ...next, text: text.slice(-WINDOW), offset: known.offset + Math.max(0, text.length - WINDOW) };
}

const ESCAPES = new RegExp(
  ["\x1b\\[[0-?]*[ -/]*(?:[@-~]|$)", "\x1b\\][^\x07\x1b\n]*(?:\x07|\x1b\\\\)?", "\x1b[ -/]*[0-~]?"].join("|"),
  "g",
);

/** As a terminal would leave it: no escape sequences, and of a line that redraws itself only the last state. */
export function plainText(output: string): string {
  return output
    .replace(ESCAPES, "")
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
}
