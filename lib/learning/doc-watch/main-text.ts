import { type AnyNode, DomHandler, type Element, isTag, isText, type ParentNode } from "domhandler";
import { findAll, findOne, textContent } from "domutils";
import { Parser } from "htmlparser2";
import { boilerplateTest, findMain } from "./boilerplate";
import { feed } from "./feed";
import { normalise } from "./urls";

const BLOCK =
  /^(p|div|br|hr|h[1-6]|li|[uod]l|d[td]|tr|table|caption|section|article|aside|header|blockquote|details|summary|figure|figcaption|center|address)$/;
const STAMP =
  /^\W*(?:(?:this )?(?:page|document|article) (?:was )?)?(?:last[ -](?:updated?|modified|edited|changed|reviewed|built)|(?:updated|modified|generated)(?: on| at|:))(?=.*(?:\d{4}|\d\/\d| ago\b|yesterday|today))/i;
const COPYRIGHT = /^(?:©|copyright\s*(?:©|\(c\)|\d{4}))/i;
const STAMP_CHARACTERS = 160;

export interface PageText {
  title: string;
  /** A line for each block, with headings, list items and code marked as in Markdown. */
  text: string;
  links: URL[];
  /** Where a page that only forwards leads. */
  forward: URL | null;
}

interface Line {
  text: string;
  /** It has words outside links. */
  prose: boolean;
}

export async function readHtml(html: string, url: string): Promise<PageText> {
  const handler = new DomHandler();
  await feed(new Parser(handler), html);
  const { root } = handler;
  const first = (name: string): Element | null => findOne((element) => element.name === name, root.children);
  const base = normalise(first("base")?.attribs.href ?? "", url)?.href ?? url;
  const refresh = findOne(({ attribs }) => attribs["http-equiv"]?.toLowerCase() === "refresh", root.children);
  const target = /url\s*=\s*['"]?([^'"]+)/i.exec(refresh?.attribs.content ?? "")?.[1];
  const anchors = findAll(({ name }) => /^(a|area|frame)$/.test(name), root.children);
  const addresses = new Set(anchors.map(({ attribs }) => (attribs.href ?? attribs.src ?? "").split("#")[0] ?? ""));
  const main = findMain(root);
  const lines = linesOf(main ?? root, boilerplateTest(main ?? root, main !== undefined));
  // With nothing marked, links ahead of the first words are a menu.
  const start = main ? 0 : lines.findIndex(({ prose }) => prose);
  return {
    title: squeeze(textContent(first("title") ?? first("h1") ?? [])),
    text: tidy(
      lines
        .slice(Math.max(0, start))
        .map(({ text }) => text)
        .join("\n"),
    ),
    links: [...addresses].flatMap((address) => normalise(address, base) ?? []),
    forward: target ? normalise(target, base) : null,
  };
}

export function readPlain(source: string): PageText {
  const text = tidy(source);
  return { title: /^# (.+)/m.exec(text)?.[1] ?? "", text, links: [], forward: null };
}

function linesOf(root: ParentNode, isBoilerplate: (element: Element) => boolean): Line[] {
  const lines: Line[] = [];
  let [pending, marker, prose] = ["", "", false];
  const flush = (): void => {
    const text = squeeze(pending).replace(/^\| ?/, "");
    const stamp = text.length < STAMP_CHARACTERS && (STAMP.test(text) || COPYRIGHT.test(text));
    if (text && !stamp) lines.push({ text: marker + text, prose: prose || marker.startsWith("#") });
    if (text) marker = "";
    [pending, prose] = ["", false];
  };
  const visit = (node: AnyNode, linked: boolean): void => {
    if (isText(node)) {
      pending += node.data;
      prose ||= !linked && /[\p{L}\p{N}]/u.test(node.data);
    }
    if (!isTag(node) || isBoilerplate(node)) return;
    const { name } = node;
    if (name === "pre") {
      flush();
      lines.push({
        text: `\`\`\`\n${codeOf(node)
          .replace(/^[\r\n]+/, "")
          .trimEnd()}\n\`\`\``,
        prose: true,
      });
      return;
    }
    const block = BLOCK.test(name);
    if (block) flush();
    const own = name === "li" ? "- " : /^h[1-6]$/.test(name) ? `${"#".repeat(Number(name[1]))} ` : "";
    marker = own || marker;
    if (name === "td" || name === "th") pending += " | ";
    for (const child of node.children) visit(child, linked || (name === "a" && "href" in node.attribs));
    if (block) flush();
    if (own) marker = "";
  };
  for (const child of root.children) visit(child, false);
  flush();
  return lines;
}

/** Highlighters end a line with <br>, or give each its own <div>. */
function codeOf(node: AnyNode): string {
  if (isText(node)) return node.data;
  if (!isTag(node) || /^(button|script|style)$/.test(node.name)) return "";
  const inner = node.children.map(codeOf).join("");
  return node.name === "br" || (node.name === "div" && !inner.endsWith("\n")) ? `${inner}\n` : inner;
}

function squeeze(text: string): string {
  return text.replace(/[\s\p{Cc}\u200b]+/gu, " ").trim();
}

function tidy(text: string): string {
  const lines = text.split(/\r\n?|[\n\u2028\u2029]/).map((line) => line.replace(/(?!\t)\p{Cc}/gu, "").trimEnd());
  return lines.join("\n").trim().toWellFormed().normalize();
}
