import { CircleCheck } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useOperation, useSeeded } from "@/components/data/operations";
import { Button } from "@/components/ui/button";
import { Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, type Tone } from "@/components/ui/notice";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { firstLine, plural } from "@/lib/model/format";
import { cardPath } from "@/lib/model/paths";
import type { Severity } from "@/lib/model/severities";
import type { DiagnosedCard, DiagnosticView } from "@/lib/model/views/diagnostics";
import { FixButton } from "./fix-button";

const LOOKS: Record<Severity, [Tone, string]> = {
  warning: ["warn", "Warning"],
  error: ["danger", "Error"],
  critical: ["danger", "Critical"],
};
/** Several rules fire because time passes, which is no event. */
const LIVE = { refetchInterval: 15_000 };
const FIRST_SHOWN = 5;
const MORE_SHOWN = 25;

export function Diagnostics(): ReactNode {
  const { cards, truncated } = useSeeded("fleet.diagnostics", {}, LIVE);
  const [shown, setShown] = useState(FIRST_SHOWN);
  const { props, rows } = useSteadyList(
    useMemo(() => cards.slice(0, shown), [cards, shown]),
    (card) => card.task_id,
  );
  const count = cards.length > 0 && (
    <span className="text-muted text-xs">{plural(cards.length, "card")}, worst first</span>
  );
  return (
    <Section title="Diagnostics" actions={count}>
      {rows.length === 0 ? (
        <p className="panel flex items-center gap-2 px-3 py-4 text-muted">
          <CircleCheck className="size-4 shrink-0 text-ok" /> No card is deadlocked, stranded or failing.
        </p>
      ) : (
        <Rows {...props}>
          {rows.map(({ key, entry: card, gone }) => (
            <Steady key={key} identity={card.task_id} gone={gone}>
              <li className="flex flex-col gap-1.5 px-3 py-2.5">
                <Link
                  href={cardPath({ board: card.board, id: card.task_id })}
                  className="flex items-baseline gap-2 text-muted text-xs hover:text-ink"
                >
                  <span className="shrink-0 font-mono">{card.task_id}</span>
                  <bdi className="truncate">{card.title}</bdi>
                  <span className="max-w-32 shrink-0 truncate">· {card.board}</span>
                </Link>
                {card.diagnostics.map((found) => (
                  <Problem key={keyOf(found)} card={card} found={found} />
                ))}
              </li>
            </Steady>
          ))}
        </Rows>
      )}
      {cards.length > shown && (
        <Button look="quiet" className="self-start" onClick={() => setShown(shown + MORE_SHOWN)}>
          Show {Math.min(MORE_SHOWN, cards.length - shown)} more
        </Button>
      )}
      {truncated && (
        <p className="text-muted text-xs">
          There were too many cards to look at all of them. More may show as these are fixed.
        </p>
      )}
    </Section>
  );
}

/** The card's page already says these, or offers their move. */
const FLEET_ONLY: DiagnosticView["kind"][] = ["triage_aux_unavailable", "unlanded", "landing_failed"];

export function CardDiagnostics({ card: { id } }: { card: { id: string } }): ReactNode {
  const card = useOperation("fleet.diagnostics", { id }, LIVE).data?.cards[0];
  const problems = useMemo(
    () => card?.diagnostics.filter(({ kind }) => !FLEET_ONLY.includes(kind)).map((found) => ({ card, found })) ?? [],
    [card],
  );
  const { props, rows } = useSteadyList(problems, ({ found }) => keyOf(found));
  if (rows.length === 0) return null;
  return (
    <Section title="Diagnostics">
      <Rows {...props}>
        {rows.map(({ key, entry, gone }) => (
          <Steady key={key} identity={id} gone={gone}>
            <li className="px-3 py-2.5">
              <Problem {...entry} />
            </li>
          </Steady>
        ))}
      </Rows>
    </Section>
  );
}

/** Not its detail, which counts the minutes: a dialog that is open must outlast that. */
function keyOf({ kind, actions }: DiagnosticView): string {
  return [kind, ...actions.map(({ command }) => command)].join();
}

function Problem({ card, found }: { card: DiagnosedCard; found: DiagnosticView }): ReactNode {
  const [tone, severity] = LOOKS[found.severity];
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <div className="wrap-anywhere min-w-0 flex-1 basis-80">
        <p className="font-medium">
          <Badge tone={tone}>{severity}</Badge> <span className="ms-1">{found.title}</span>
        </p>
        <p className="mt-0.5 text-muted">{found.detail}</p>
      </div>
      <div className="flex flex-wrap items-center gap-1.5 empty:hidden">
        {found.actions.map((fix) => (
          <Steady key={fix.command} identity={JSON.stringify(fix.payload)}>
            <FixButton fix={fix} subject={`${card.task_id} (${firstLine(card.title, 80)})`} />
          </Steady>
        ))}
      </div>
    </div>
  );
}
