import { policyOf } from "@/lib/cards/boards";
import { BREAKER_LABELS, type BreakerName, formatAmount } from "@/lib/model/budgets";
import { formatInterval } from "@/lib/model/format";
import { configOf, isAgentKind } from "@/lib/model/lanes";
import { metersOf } from "@/lib/runs/breakers";
import type { Form } from "./form";
import { fromLane, fromPolicy, type Source, unlessDefault } from "./sources";

export function addLimit(form: Form, name: BreakerName, threshold: number | null, source: Source): void {
  if (threshold === null) return;
  const value = formatAmount(name, threshold);
  form.add("breaker", BREAKER_LABELS[name], value, source);
}

/** What binds every run of a lane, whatever it works on. */
export async function addLaneLimits(form: Form): Promise<void> {
  const { board, lane, scene } = form;
  if (!lane) return;
  const stall = configOf(lane).stall_seconds;
  form.add("breaker", "Silence", stall && formatInterval(stall), fromLane(lane));
  if (isAgentKind(lane.kind)) {
    addLimit(form, "tool_loop", policyOf(board).tool_failure_limit, fromPolicy(board, "tool_failure_limit"));
  }
  for (const meter of metersOf(board, lane)) {
    for (const { name, threshold } of await scene.gauges(meter)) {
      const key = name === "tokens" ? "daily_tokens" : name === "money" ? "daily_usd" : "daily_runs";
      const source =
        meter.kind === "board" ? fromPolicy(board, key) : unlessDefault(meter.budget[key] === null, fromLane(lane));
      form.add("breaker", `${BREAKER_LABELS[name]} a day (${meter.kind})`, formatAmount(name, threshold), source);
    }
  }
}
