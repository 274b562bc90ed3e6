import clsx from "clsx";
import type { ReactNode } from "react";
import { useOperation } from "@/components/data/operations";
import { Pending } from "@/components/ui/pending";

const WASH: Record<string, string> = { "+": "bg-ok/10", "-": "bg-danger/10", "@": "bg-accent/5 text-muted" };

/** Prose, so it wraps, and has neither files nor line numbers. */
export function PageDiff({ card }: { card: string }): ReactNode {
  const query = useOperation("docs.diff", { card });
  if (!query.data) return <Pending query={query} />;
  const lines = query.data.diff.replace(/^@@ -.*\n/, "").split("\n");
  return (
    <section
      aria-label="Text diff"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and a keyboard must be able to do that.
      tabIndex={0}
      className="-outline-offset-2 max-h-[50vh] overflow-y-auto border-t py-1"
    >
      {lines.map((line, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a diff never changes.
        <div key={place} className={clsx("flex pe-3 leading-6", WASH[line.charAt(0)])}>
          <span className="w-7 shrink-0 select-none text-center text-muted">{/^[+-]/.exec(line)?.[0]}</span>
          <span dir="auto" className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap">
            {line.startsWith("@") ? (/^@@ (\w.*) @@$/.exec(line)?.[1] ?? "…") : line.slice(1) || " "}
          </span>
        </div>
      ))}
    </section>
  );
}
