import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { read } from "@/components/data/api";
import { useActivity } from "@/components/data/live/activity";
import { CheckResult } from "@/components/shared/checks";
import { Badge } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { plural } from "@/lib/model/format";
import type { RunView } from "@/lib/model/views/history";
import type { TurnView } from "@/lib/model/views/steps";

/** However fast a worker writes, its steps are read again no more often than this. */
const GAP_MS = 1000;

const PART = "flex flex-col gap-1.5 border-b px-3.5 py-2.5";

export function RunSteps({ run, version }: { run: RunView; version: number }): ReactNode {
  const input = { run_id: run.id };
  const query = useQuery({ queryKey: ["runs.steps", input], queryFn: () => read("runs.steps", input), gcTime: 0 });
  const { data, isFetching, refetch } = query;
  const state = `${version} ${run.turns} ${useActivity(run.id)?.log_size}`;
  const latest = useRef(state);
  const readAt = useRef(state);
  latest.current = state;
  const behind = !isFetching && readAt.current !== state;
  useEffect(() => {
    if (!behind) return;
    const timer = setTimeout(() => {
      readAt.current = latest.current;
      void refetch();
    }, GAP_MS);
    return () => clearTimeout(timer);
  }, [behind, refetch]);

  if (!data) return query.error && <Pending query={query} />;
  const { turns, gates, verdicts, partial } = data;
  return (
    <>
      {(turns.length > 1 || turns.some((turn) => turn.tools.length > 0)) && (
        <div className={PART}>
          {turns.map((turn) => (
            <Turn key={turn.number} turn={turn} />
          ))}
          {partial && (
            <p className="text-muted text-xs">The log is long, so only the calls near its end are counted.</p>
          )}
        </div>
      )}
      {gates.length + verdicts.length > 0 && (
        <div className={PART}>
          {gates.map((check, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the list only grows, and a gate may run twice alike.
            <CheckResult key={place} check={check} />
          ))}
          {verdicts.map(({ id, verdict, reason, model }) => (
            <p key={id}>
              Judge <Badge tone={verdict === "done" ? "ok" : "warn"}>{verdict}</Badge> <bdi>{reason}</bdi>{" "}
              <bdi className="text-muted text-xs">{model}</bdi>
            </p>
          ))}
        </div>
      )}
    </>
  );
}

function Turn({ turn: { number, reason, tool_calls, failed_calls, tools } }: { turn: TurnView }): ReactNode {
  const about = [reason, tool_calls > 0 && plural(tool_calls, "tool call")].filter(Boolean).join(" · ");
  const heading = (
    <>
      <span className="font-medium">Turn {number}</span> <span className="ms-1 text-muted">{about}</span>{" "}
      {failed_calls > 0 && <Badge tone="danger">{failed_calls} failed</Badge>}
    </>
  );
  if (tools.length === 0) return <p className="ps-3.5">{heading}</p>;
  return (
    <details>
      <summary>{heading}</summary>
      <ol className="ms-1 mt-1 flex flex-col gap-0.5 border-s ps-3 font-mono text-xs">
        {tools.length < tool_calls + failed_calls && <li className="text-muted">Earlier calls are in the log.</li>}
        {tools.map(({ text, failed }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: plain text, and calls repeat.
          <li key={place} className={failed ? "text-danger" : undefined}>
            <bdi>{text}</bdi>
          </li>
        ))}
      </ol>
    </details>
  );
}
