import { memo, type ReactNode } from "react";
import { markdownToHtml } from "./markdown-html";

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const html = markdownToHtml(text);
  if (html === null) {
    return (
      <div dir="auto" className="prose max-h-[70vh] overflow-y-auto whitespace-pre-wrap">
        {text}
      </div>
    );
  }
  // biome-ignore lint/security/noDangerouslySetInnerHtml: markdownToHtml escapes all of the text's own HTML.
  return <div dir="auto" className="prose" dangerouslySetInnerHTML={{ __html: html }} />;
});
