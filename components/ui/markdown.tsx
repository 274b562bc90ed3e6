import { memo, type ReactNode } from "react";
import { Scroller } from "@/components/ui/scroller";
import { markdownToHtml } from "./markdown-html";

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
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
