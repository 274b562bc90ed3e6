import { clip } from "@/lib/model/format";
import type { TurnView } from "@/lib/model/views/steps";
import type { RunLog } from "./run-log";

/** An open page asks again as the log grows, so the work of one read is bounded. */
const READ_BYTES = 2 * 1024 * 1024;
const CALLS_KEPT = 100;
const LINE_CHARACTERS = 400;

// The lines that the runner writes. A command's last line may lack its line break, so a note can follow it.
const TURN = /\[muster\] Turn (\d+): (.{1,100})$/;
const CALLED = "→ ";
const FAILED = "✗ ";

/** A run's turns with their tool calls. A worker can print such lines too, so this is activity and never evidence. */
export function readTurns(log: RunLog, count: number): { turns: TurnView[]; partial: boolean } {
  const { text, offset } = log.read(-READ_BYTES, READ_BYTES);
  const turns = Array.from({ length: count }, (_, place): TurnView => {
    return { number: place + 1, reason: null, tool_calls: 0, failed_calls: 0, tools: [] };
  });
  const lines = text.split("\n");
  const starts = (line: string): TurnView | undefined => turns[Number(TURN.exec(line)?.[1]) - 1];
  // Only the end of a long log is read, and that starts inside the turn before the first turn that it names.
  const named = offset > 0 ? (lines.find(starts) ?? "") : undefined;
  let turn = turns[named === undefined ? 0 : (starts(named)?.number ?? count + 1) - 2];
  for (const line of lines) {
    const next = starts(line);
    if (next && next.number > (turn?.number ?? 0)) {
      turn = next;
      turn.reason = TURN.exec(line)?.[2] ?? null;
    } else if (turn && (line.startsWith(CALLED) || line.startsWith(FAILED))) {
      const failed = line.startsWith(FAILED);
      turn[failed ? "failed_calls" : "tool_calls"] += 1;
      turn.tools.push({ text: clip(line, LINE_CHARACTERS).slice(CALLED.length), failed });
      if (turn.tools.length > CALLS_KEPT) turn.tools.shift();
    }
  }
  return { turns, partial: offset > 0 };
}
