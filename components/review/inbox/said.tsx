import type { ReactNode } from "react";
import { Markdown } from "@/components/ui/markdown";

export function Said({ text }: { text: string | null }): ReactNode {
  if (!text) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and a keyboard must be able to do that.
    <div tabIndex={0} className="max-h-72 overflow-y-auto rounded-md bg-sunken px-3 py-2">
      <Markdown text={text} />
    </div>
  );
}
