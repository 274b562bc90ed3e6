import { memo, type ReactNode } from "react";
import { Scroller } from "@/components/ui/scroller";
import { markdownToHtml } from "./markdown-html";

/** With `plain`, the text is set in the same type but not read as Markdown, as suits one that quotes a program. */
export const Markdown = memo(function Markdown({ text, plain }: { text: string; plain?: boolean }): ReactNode {
  if (plain)
    return (
      <div dir="auto" className="prose whitespace-pre-wrap">
        {text}
      </div>
    );
  const html = markdownToHtml(text);
  if (html === null) {
    return (
      <Scroller as="div" dir="auto" className="prose max-h-[70vh] overflow-y-auto whitespace-pre-wrap">
        {text}
      </Scroller>
    );
  }
  // biome-ignore lint/security/noDangerouslySetInnerHtml: markdownToHtml escapes all of the text's own HTML.
  return <div dir="auto" className="prose" dangerouslySetInnerHTML={{ __html: html }} />;
});
