import { isRefusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import type { RunnerHost } from "./host";

const HELD_CHARACTERS = 1_000_000;
const mark = (count: number): string =>
  `\n[muster] ${count} characters were left out while the log could not be written\n`;

/** By run. It belongs to the host, because a run whose supervision was cut short is picked up by a new link. */
const held = new WeakMap<RunnerHost, Map<number, string>>();

/** Adds text to a run's log. What the log cannot take, as on a full disk, goes ahead of the next text. */
export async function appendToLog(
  host: RunnerHost,
  ref: { runner_id: string; run_id: number },
  added: string,
): Promise<void> {
  const runs = held.get(host) ?? new Map<number, string>();
  held.set(host, runs);
  const text = (runs.get(ref.run_id) ?? "") + added;
  runs.delete(ref.run_id);
  if (text === "") return;
  try {
    await host.client.call("runner.appendLog", { ...ref, text });
  } catch (error) {
    if (isRefusal(error, "unavailable")) runs.set(ref.run_id, clip(text, HELD_CHARACTERS, { head: 0.5, mark }));
    throw error;
  }
}
