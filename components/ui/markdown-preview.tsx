import { type ReactNode, useDeferredValue, useEffect, useMemo, useState } from "react";
import { Markdown } from "./markdown";
import { hasMarkup } from "./markdown-html";
import { Scroller } from "./scroller";

/** Shows how a field's text will read, whenever that is not as it was typed. */
export default function MarkdownPreview({ of: id }: { of: string }): ReactNode {
  const [typed, setTyped] = useState("");
  useEffect(() => {
    const control = document.getElementById(id) as HTMLTextAreaElement | null;
    if (!control) return;
    const listening = new AbortController();
    const { signal } = listening;
    const follow = (): void => setTyped(control.value);
    // Rendering in the middle of the event would put a controlled field's old value back.
    for (const [target, event] of [
      [control, "input"],
      [control.form, "reset"],
    ] as const)
      target?.addEventListener(event, () => setTimeout(follow), { signal });
    follow();
    return () => listening.abort();
  }, [id]);
  const text = useDeferredValue(typed);
  return (
    useMemo(() => hasMarkup(text), [text]) && (
      <section aria-label="Preview" className="flex flex-col gap-1 rounded-md border border-dashed px-3 py-2">
        <p className="text-muted text-xs">
          It will read like this. To keep a path or code as typed, put it in `backticks`.
        </p>
        <Scroller as="div" className="max-h-60 overflow-y-auto">
          <Markdown text={text} />
        </Scroller>
      </section>
    )
  );
}
