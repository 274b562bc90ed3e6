import { ArrowDown } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Command } from "@/components/ui/layout";
import { Pending } from "@/components/ui/pending";
import type { RunView } from "@/lib/model/views/history";
import { plainText } from "./log-text";
import { useLog } from "./use-log";

export function RunLog({ run }: { run: Pick<RunView, "id" | "task_id" | "ended_at" | "stopping"> }): ReactNode {
  const over = run.ended_at !== null && !run.stopping;
  const query = useLog(run.id, { over });
  const log = query.data;

  if (!log) {
    return (
      <div className="px-3.5 py-2">
        <Pending query={query} />
      </div>
    );
  }
  if (log.text === "")
    return <p className="px-3.5 py-2 text-muted">{over ? "This run has no output." : "No output yet."}</p>;
  return (
    <>
      {log.offset > 0 && (
        <p className="border-b px-3.5 py-1.5 text-muted text-xs">
          This is the end of a long log.{" "}
          {run.task_id && (
            <>
              <Command>muster log {run.task_id}</Command> prints more.
            </>
          )}
        </p>
      )}
      <Output label={`Log of run ${run.id}`} output={log.text} />
    </>
  );
}

const AT_END_PIXELS = 24;

function Output({ label, output }: { label: string; output: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  // The text stands still while the reader is scrolled up, so that the line being read does not slide away.
  const [held, setHeld] = useState<string | null>(null);
  const text = useMemo(() => plainText(held ?? output), [held, output]);
  useLayoutEffect(() => {
    if (held === null && text !== "") box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [held, text]);
  return (
    <div className="relative">
      <pre
        ref={box}
        role="log"
        aria-label={label}
        aria-live="off"
        className="max-h-80 overflow-y-auto whitespace-pre-wrap bg-sunken px-3.5 py-2.5 text-xs/4.5 -outline-offset-2 [overflow-anchor:none]"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setHeld(scrollHeight - scrollTop - clientHeight < AT_END_PIXELS ? null : (held ?? output))
        }
      >
        {text}
      </pre>
      {held !== null && (
        <Button className="absolute end-4 bottom-3 shadow-sm" onClick={() => setHeld(null)}>
          <ArrowDown /> Follow
        </Button>
      )}
    </div>
  );
}
