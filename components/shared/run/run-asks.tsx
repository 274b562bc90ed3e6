import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { useMe } from "@/components/data/session";
import { OpenAsk } from "./open-ask";

/** What the agent of a job or a conversation is waiting to be allowed. */
export function RunAsks({ runId: run_id }: { runId: number }): ReactNode {
  const perform = usePerform();
  const mayAnswer = useMe().permissions.some((permission) => permission === "route" || permission === "review");
  const asks = useOperation("runs.asks", { run_id }).data ?? [];
  return asks
    .filter((ask) => ask.state === "open")
    .map((ask) => (
      <OpenAsk
        key={ask.id}
        ask={ask}
        mayAnswer={mayAnswer}
        answer={(allow) => perform("runs.answer", { run_id, ask_id: ask.id, allow })}
      />
    ));
}
