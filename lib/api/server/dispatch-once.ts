import type { Output } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import { workerFlags } from "./daemon";
import { describeEnd, expectMessage, launch, STOP_SIGNALS } from "./entries";

export interface DispatchOptions {
  max?: number;
  board?: string;
  /** Return only when the runs that the pass started have ended. */
  wait?: boolean;
}

export type DispatchReport = Output<"fleet.preview">;

/** `muster dispatch`: one pass, by a process that stays behind to supervise the runs it started. */
export async function dispatchOnce({ max, board, wait }: DispatchOptions = {}): Promise<DispatchReport> {
  await expectMessage(launch({ entry: "prepare", args: ["--quick"] }), "database check", "ready");
  const child = launch({ entry: "workers", args: ["--once", ...workerFlags({ max, board })], silent: !wait });
  const ended = new Promise<[number | null, NodeJS.Signals | null]>((resolve) => {
    child.once("exit", (...end) => resolve(end));
  });
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  try {
    const { report } = await expectMessage(child, "dispatcher", "dispatched");
    if (child.connected) child.disconnect();
    if (wait) {
      const [code, signal] = await ended;
      if (code !== 0) throw new Refusal("unavailable", `The dispatcher ${describeEnd(code, signal)}.`);
    }
    return report as DispatchReport;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, forward);
    child.unref();
  }
}
