import { ShieldQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { ActionButton } from "@/components/ui/button";
import { Scroller } from "@/components/ui/scroller";
import { useStanding } from "./standing";

/** What the card's agent is waiting to be allowed, shown exactly as it asked. */
export function Asks({ card }: { card: CardDetails }): ReactNode {
  return card.face.run?.asking === undefined ? null : <OpenAsks card={card} />;
}

function OpenAsks({ card }: { card: CardDetails }): ReactNode {
  const { id } = card.task;
  const { can } = useStanding(card);
  const perform = usePerform();
  const asks = useOperation("asks.list", { id }).data ?? [];
  return asks
    .filter((ask) => ask.state === "open")
    .map((ask) => (
      <section key={ask.id} aria-label="Permission request" className="panel flex flex-col gap-2 p-3.5">
        <h2 className="flex gap-1.5 font-medium">
          <ShieldQuestion className="mt-0.75 size-3.5 shrink-0 text-warn" />
          <bdi className="wrap-anywhere">{ask.title}</bdi>
        </h2>
        <Scroller className="wrap-anywhere max-h-96 overflow-auto whitespace-pre-wrap rounded-md bg-sunken p-3 text-xs">
          {readable(ask.detail)}
        </Scroller>
        <div className="flex flex-wrap items-center justify-end gap-2">
          <p className="flex-1 text-muted text-xs">The agent waits until someone answers.</p>
          {(can("route") || can("review")) && (
            <>
              <ActionButton action={() => perform("asks.answer", { id, ask_id: ask.id, allow: false })}>
                Deny
              </ActionButton>
              <ActionButton look="primary" action={() => perform("asks.answer", { id, ask_id: ask.id, allow: true })}>
                Allow once
              </ActionButton>
            </>
          )}
        </div>
      </section>
    ));
}

/** In JSON, a second line of a command hides behind a \n. The escape is kept, and the line breaks after it. */
function readable(detail: string): string {
  return detail.replace(/\\./g, (sequence) => (sequence === "\\n" ? "\\n\n    " : sequence));
}
