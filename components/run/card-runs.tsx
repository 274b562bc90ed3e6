import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { runToShow } from "@/components/data/queries";
import { Age } from "@/components/ui/age";
import { Rows, Section } from "@/components/ui/layout";
import { formatUsage } from "@/lib/model/format";
import type { RunView } from "@/lib/model/views/history";
import { Duration, OutcomeBadge } from "./run-facts";
import { RunLog } from "./run-log";

/** One run is open: the one that was chosen, or else the latest, so that a new attempt takes over the view. */
export function CardRuns({ runs, asked }: { runs: RunView[]; asked?: number }): ReactNode {
  const [chosen, setChosen] = useState<number | null | undefined>(asked);
  if (runs.length === 0) return null;
  const shown = chosen === null ? undefined : runToShow(runs, chosen);
  return (
    <Section title="Runs">
      <Rows>
        {runs.toReversed().map((run) => (
          <li key={run.id}>
            <button
              type="button"
              aria-expanded={run === shown}
              onClick={() => setChosen(run === shown ? null : run.id)}
              className="flex h-10 w-full items-center gap-2 px-3.5 -outline-offset-2 hover:bg-sunken"
            >
              <ChevronRight className={clsx("size-3.5 shrink-0 text-muted", run === shown && "rotate-90")} />
              <span className="whitespace-nowrap font-medium">Run {run.id}</span>
              <bdi className="me-auto truncate text-muted">{run.claimed_by}</bdi>
              <OutcomeBadge run={run} />
              <Duration run={run} />
              <span className="w-14 text-end max-sm:hidden">
                <Age of={run.started_at} />
              </span>
            </button>
            {run === shown && <RunDetail run={run} />}
          </li>
        ))}
      </Rows>
    </Section>
  );
}

function RunDetail({ run }: { run: RunView }): ReactNode {
  const facts = [run.model, run.turns > 1 && `${run.turns} turns`, formatUsage(run)].filter(Boolean).join(" · ");
  return (
    <div className="wrap-anywhere border-t">
      {facts && <p className="border-b px-3.5 py-2 text-muted text-xs">{facts}</p>}
      {run.error && (
        <p dir="auto" className="whitespace-pre-line border-b px-3.5 py-2 text-danger">
          {run.error}
        </p>
      )}
      {run.host ? (
        <RunLog run={run} />
      ) : (
        <p className="px-3.5 py-2 text-muted">Muster started no worker for this run, so it has no log.</p>
      )}
    </div>
  );
}
