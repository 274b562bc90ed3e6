import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { OpenAsk } from "./open-ask";

/** What the agent of a job or a conversation is waiting to be allowed. */
export function RunAsks({ runId: run_id }: { runId: number }): ReactNode {
  const perform = usePerform();
  const asks = useOperation("runs.asks", { run_id }).data ?? [];
  return asks
    .filter((ask) => ask.state === "open")
    .map((ask) => (
      <OpenAsk key={ask.id} ask={ask} answer={(allow) => perform("runs.answer", { run_id, ask_id: ask.id, allow })} />
    ));
}
