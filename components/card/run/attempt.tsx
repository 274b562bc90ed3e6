import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { RunLog } from "@/components/shared/run/run-log";
import { formatUsage, plural } from "@/lib/model/format";
import { onHost } from "@/lib/model/placement";
import type { RunView } from "@/lib/model/views/history";
import { Duration, OutcomeBadge } from "./run-facts";
import { RunSteps } from "./run-steps";

interface AttemptProps {
  run: RunView;
  /** The id of the run's latest event. */
  version: number;
  open: boolean;
  /** A link led to this very run. */
  asked: boolean;
  onToggle: () => void;
  /** What can be done to it. Folding the run hides none of that. */
  children?: ReactNode;
}

/** A run on its card's timeline. */
export function Attempt({ run, version, open, asked, onToggle, children }: AttemptProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (asked) box.current?.scrollIntoView({ block: "start" });
  }, [asked]);
  const usage = formatUsage(run) ?? (run.host && "tokens unknown");
  const facts = [run.model, run.turns > 0 && plural(run.turns, "turn"), usage].filter(Boolean).join(" · ");
  return (
    <div ref={box} className="panel mt-1.5 scroll-mt-12 overflow-hidden">
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="flex h-10 w-full items-center gap-2 px-3.5 -outline-offset-2 hover:bg-sunken"
      >
        <ChevronRight className={clsx("size-3.5 shrink-0 text-muted", open && "rotate-90")} />
        <span className="whitespace-nowrap font-medium">Run {run.id}</span>
        <bdi className="me-auto truncate text-muted">{onHost(run.claimed_by, run.host)}</bdi>
        <OutcomeBadge run={run} />
        <Duration run={run} />
      </button>
      {open && (
        <div className="wrap-anywhere border-t">
          {facts && <p className="border-b px-3.5 py-2 text-muted text-xs">{facts}</p>}
          {run.error && (
            <p dir="auto" className="whitespace-pre-wrap border-b px-3.5 py-2 text-danger">
              {run.error}
            </p>
          )}
          {run.host ? (
            <>
              <RunSteps run={run} version={version} />
              <RunLog run={run} />
            </>
          ) : (
            <p className="px-3.5 py-2 text-muted">Muster started no worker for this run, so it has no log.</p>
          )}
        </div>
      )}
      {children}
    </div>
  );
}
