import MarkdownIt from "markdown-it";

/** Parsing a longer text would hold up the server and the page, so it is shown as it was written. */
const MAX_PARSED_CHARACTERS = 100_000;

const SAFE_ADDRESS = /^(https?:|mailto:|[^:]*(?:[/?#]|$))/i;
const LINK_ATTRIBUTES = 'target="_blank" rel="noreferrer nofollow"';

// Anyone's text is parsed on the server, so the parser must be one that stays fast on degenerate markup.
const parser = new MarkdownIt({ html: false, linkify: true });
const { escapeHtml } = parser.utils;
const { rules } = parser.renderer;

// Or every "report.md" would be a link to Moldova.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.validateLink = (address) => SAFE_ADDRESS.test(address);

rules.link_open = (tokens, place) => openLink(tokens[place]?.attrGet("href"));
// Loading an image would tell its host who is reading, so it becomes a link.
rules.image = (tokens, place) =>
  `${openLink(tokens[place]?.attrGet("src"))}Image: ${escapeHtml(tokens[place]?.content || "untitled")}</a>`;
// The page's own headings come first.
rules.heading_open = (tokens, place) => `<${demote(tokens[place]?.tag)}>`;
rules.heading_close = (tokens, place) => `</${demote(tokens[place]?.tag)}>`;
// These scroll sideways, which by keyboard takes the focus.
rules.table_open = () => '<table tabindex="0">';
rules.code_block = (tokens, place) =>
  `<pre tabindex="0"><code>${escapeHtml(tokens[place]?.content ?? "")}</code></pre>`;
rules.fence = rules.code_block;

/** The only tags in the result are the parser's own: raw HTML in the text is escaped. Null for too long a text. */
export function markdownToHtml(text: string): string | null {
  return text.length > MAX_PARSED_CHARACTERS ? null : parser.render(text);
}

/** Whether the text reads otherwise than it was typed, spaces and links aside. */
export function hasMarkup(text: string): boolean {
  const html = markdownToHtml(text)?.replace(/<\/?(p|br|a)\b[^>]*>|\s/g, "");
  return html !== undefined && html !== escapeHtml(text).replace(/\s/g, "");
}

function openLink(address?: string | null): string {
  return `<a href="${escapeHtml(address ?? "")}" ${LINK_ATTRIBUTES}>`;
}

function demote(tag = "h1"): string {
  return `h${Math.min(6, Number(tag.slice(1)) + 2)}`;
}
