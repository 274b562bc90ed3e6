import clsx from "clsx";
import { type ReactNode, useMemo } from "react";
import { plainText } from "@/components/shared/run/log-text";
import { useLog } from "@/components/shared/run/use-log";
import { Markdown } from "@/components/ui/markdown";

interface Part {
  /** The number of its first line, which stays the same as the log grows. */
  line: number;
  activity: boolean;
  text: string;
}

/** The turn that is under way, from its run's log. A screen reader waits for the reply that replaces it. */
export function LiveTurn({ runId, offset, printed }: { runId: number; offset: number; printed: boolean }): ReactNode {
  const output = useLog(runId, { from: offset }).data?.text ?? "";
  const parts = useMemo(() => partsOf(plainText(output)), [output]);
  if (parts.length === 0) return null;
  return (
    <section aria-label="The turn so far" aria-live="off" className="flex flex-col gap-1.5">
      {parts.map(({ line, activity, text }) =>
        activity ? (
          <p key={line} className={clsx("truncate font-mono text-xs", text[0] === "✗" ? "text-danger" : "text-muted")}>
            {text}
          </p>
        ) : (
          <Markdown key={line} text={text} plain={printed} />
        ),
      )}
    </section>
  );
}

function partsOf(log: string): Part[] {
  const parts: Part[] = [];
  for (const [line, text] of log.split("\n").entries()) {
    const activity = /^(→|✗|\[muster\])/.test(text);
    const last = parts.at(-1);
    if (!activity && last?.activity === false) last.text += `\n${text}`;
    else if (text.trim() !== "") parts.push({ line, activity, text: text.replace(/^\[muster\] /, "") });
  }
  return parts;
}
