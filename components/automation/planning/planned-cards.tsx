import type { ReactNode } from "react";
import { Rows } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { Badge, Notice, type Tone } from "@/components/ui/notice";
import { OUTLOOKS, type Outlook } from "@/lib/model/orchestration";
import { cardPath } from "@/lib/model/paths";
import type { PlannedCard } from "@/lib/model/views/orchestration";
import { PlannedGraph } from "./planned-graph";

const TONES: Partial<Record<Outlook, Tone>> = { starts: "accent", unassigned: "warn", unroutable: "danger" };

interface PlannedCardsProps {
  board: string;
  cards: (PlannedCard & { body?: string | null })[];
  warnings: string[];
  /** The card that is being split, which will wait for the others. */
  whole?: PlannedCard;
}

/** A graph, drawn and as a list: each card with whom it goes to, what it waits for, and whether it starts. */
export function PlannedCards({ board, cards, warnings, whole }: PlannedCardsProps): ReactNode {
  const drawn = whole ? [...cards, whole] : cards;
  return (
    <>
      {drawn.length > 1 && <PlannedGraph cards={drawn} />}
      {cards.length > 0 && (
        <Rows>
          {cards.map(({ key, id, title, assignee, parents, outlook, body }) => (
            <li key={key} className="wrap-anywhere flex flex-col gap-0.5 px-3 py-2">
              <div className="flex items-start justify-between gap-3">
                <bdi className="min-w-0 font-medium">
                  {id ? <Link href={cardPath({ board, id })}>{title}</Link> : title}
                </bdi>
                <Badge tone={TONES[outlook]}>{OUTLOOKS[outlook]}</Badge>
              </div>
              <p className="text-muted text-xs">
                {key} · <bdi>{assignee ?? "nobody"}</bdi>
                {parents.length > 0 && ` · after ${parents.join(", ")}`}
              </p>
              {body && (
                <details>
                  <summary className="w-fit rounded text-muted text-xs hover:text-ink">What it asks</summary>
                  <Markdown text={body} />
                </details>
              )}
            </li>
          ))}
        </Rows>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}
