import { CircleDashed, Play } from "lucide-react";
import type { ReactNode } from "react";
import { LazyCanvas } from "@/components/shared/graph/lazy-canvas";
import type { PlannedCard } from "@/lib/model/views/orchestration";

/** Cards that do not exist yet, drawn, with those that would start lit. */
export function PlannedGraph({ cards }: { cards: PlannedCard[] }): ReactNode {
  const keys = new Set(cards.map(({ key }) => key));
  return (
    <div className="isolate h-64 shrink-0 overflow-hidden rounded-lg border">
      <LazyCanvas
        key={[...keys].join()}
        label="Proposed graph"
        cards={cards.map(({ key, title, assignee, outlook }) => {
          const who = assignee ?? "nobody";
          return outlook === "starts"
            ? {
                id: key,
                title,
                detail: `Would start · ${who}`,
                icon: <Play className="size-3.5 text-accent" />,
                look: "selected",
              }
            : { id: key, title, detail: who, icon: <CircleDashed className="size-3.5" /> };
        })}
        links={cards.flatMap(({ key, parents }) =>
          parents
            .filter((parent) => keys.has(parent))
            .map((parent) => ({ parent, child: key, kind: "gates" as const })),
        )}
      />
    </div>
  );
}
