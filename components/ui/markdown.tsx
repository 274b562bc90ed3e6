import { memo, type ReactNode } from "react";
import renderMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

/** Parsing a longer text would hold up the server and the page, so it is shown as it was written. */
const MAX_PARSED_CHARACTERS = 40_000;

function Anchor({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  // The library has already emptied an address with an unsafe scheme.
  if (!href) return children;
  return (
    <a href={href} target={href.startsWith("#") ? undefined : "_blank"} rel="noreferrer nofollow">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: Anchor,
  // Loading an image would tell its host who is reading, so it becomes a link.
  img: ({ src, alt }) => <Anchor href={typeof src === "string" ? src : undefined}>Image: {alt || "untitled"}</Anchor>,
  // The page's own headings come first.
  h1: "h3",
  h2: "h4",
  h3: "h5",
};

/** Raw HTML stays text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div dir="auto" className="prose">
      {parse(text) ?? <div className="max-h-[70vh] overflow-y-auto whitespace-pre-wrap">{text}</div>}
    </div>
  );
});

function parse(text: string): ReactNode {
  if (text.length > MAX_PARSED_CHARACTERS || /^(?: *>){32}/m.test(text)) return null;
  try {
    return renderMarkdown({ children: text, components: COMPONENTS, remarkPlugins: [remarkGfm] });
  } catch {
    // Markup that is nested thousands deep overflows the stack, and must not take its page with it.
    return null;
  }
}
