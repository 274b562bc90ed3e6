import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { OpenAsk } from "@/components/shared/run/open-ask";

/** What the card's agent is waiting to be allowed, shown exactly as it asked. */
export function Asks({ card }: { card: CardDetails }): ReactNode {
  return card.face.run?.asking === undefined ? null : <OpenAsks card={card} />;
}

function OpenAsks({ card }: { card: CardDetails }): ReactNode {
  const { id } = card.task;
  const perform = usePerform();
  const asks = useOperation("asks.list", { id }).data ?? [];
  return asks
    .filter((ask) => ask.state === "open")
    .map((ask) => (
      <OpenAsk key={ask.id} ask={ask} answer={(allow) => perform("asks.answer", { id, ask_id: ask.id, allow })} />
    ));
}
