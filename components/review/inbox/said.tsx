import type { ReactNode } from "react";
import { Markdown } from "@/components/ui/markdown";
import { useLocalTimes } from "@/components/ui/message";
import { Scroller } from "@/components/ui/scroller";

/** `plain` is for Muster's own words, which may quote a program's error and are not Markdown. */
export function Said({ text, plain }: { text: string | null; plain?: boolean }): ReactNode {
  const local = useLocalTimes(text ?? "");
  if (!text) return null;
  return (
    <Scroller as="div" className="max-h-72 overflow-y-auto rounded-md bg-sunken px-3 py-2">
      <Markdown text={plain ? local : text} plain={plain} />
    </Scroller>
  );
}
