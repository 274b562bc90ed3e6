import type { ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { clip } from "@/lib/model/format";
import type { Redactor } from "@/lib/model/redact";
import { sha256 } from "@/lib/platform/system/random";
import type { Failure } from "@/lib/runner/driver";
import { resultOf, titleOf } from "./activity";

/** Notices one call failing again and again. A call that succeeds may have fixed the cause, and clears the count. */
export class ToolLoop {
  private readonly failures = new Map<string, number>();

  constructor(
    private readonly limit: number,
    private readonly redactor: Redactor,
  ) {}

  /** Takes a tool call that has ended, and returns a failure if that call completes a loop. */
  see(call: ToolCallUpdate): Failure | undefined {
    if (call.status !== "failed") return void this.failures.clear();
    // Some agents send no arguments. Their calls are then told apart by their output.
    const identity = JSON.stringify([titleOf(call), call.rawInput ?? resultOf(call)]);
    const key = sha256(identity);
    const failures = (this.failures.get(key) ?? 0) + 1;
    this.failures.set(key, failures);
    if (failures < this.limit) return undefined;
    const error = clip(this.redactor.text(`${titleOf(call)} failed: ${resultOf(call)}`), 1000);
    return { outcome: "tool_loop", error, details: { limit: this.limit } };
  }
}
