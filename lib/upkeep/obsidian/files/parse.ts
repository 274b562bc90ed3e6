import MarkdownIt, { type Token } from "markdown-it";
import YAML from "yaml";
import { clip } from "@/lib/model/format";

interface ParsedCard {
  blockId: string;
  checked: boolean;
  /** The text and the target of its first link. */
  title: string;
  url: string;
}

export interface ParsedList {
  name: string;
  cards: ParsedCard[];
}

/** What would stop the Kanban plugin, or make it show something else than a plain list of cards. */
export class UnreadableBoard extends Error {}

// Without text_join, an escaped character stays a token of its own.
const markdown = new MarkdownIt({ html: true }).disable("text_join");
const FRONT_MATTER = /^---\n([\s\S]*?)\n---\n/;
const FOOTER = /\n%% kanban:settings\n```\n(.*)\n```\n%%\n*$/;
const ITEM = ["list_item_open", "paragraph_open", "inline", "paragraph_close", "list_item_close"];
const PLAIN = new Set(["text", "text_special", "link_open", "link_close"]);
/** A tag, a wiki link or embed, a date or time, a comment, or a second id. */
const OBSIDIAN_SYNTAX = /#[^\s#]|\[\[|@\{|%%|\^/;

/** Reads a board by the plugin's rules, and refuses all that the plugin would drop. It shares no code with the renderer. */
export function parseBoard(text: string): ParsedList[] {
  const opening = FRONT_MATTER.exec(text) ?? refuse("it does not start with front matter");
  if (attempt(() => YAML.parse(opening[1] ?? "", { logLevel: "error" })["kanban-plugin"]) !== "board") {
    refuse("its front matter does not say `kanban-plugin: board`");
  }
  const footer = FOOTER.exec(text) ?? refuse("it does not end with the settings block");
  if (attempt(() => JSON.parse(footer[1] ?? "")["kanban-plugin"]) !== "board") refuse("its settings are not valid");

  const tokens = markdown.parse(text.slice(opening[0].length, footer.index), {});
  const lists: ParsedList[] = [];
  let at = tokens.findIndex((token) => token.type === "heading_open");
  for (const token of tokens.slice(0, Math.max(0, at))) if (token.type === "inline") plainText(token);
  while (at >= 0 && at < tokens.length) {
    if (tokens[at]?.type !== "heading_open") refuse(`something other than cards follows "${lists.at(-1)?.name}"`);
    const list: ParsedList = { name: tokens[at + 1]?.content ?? "", cards: [] };
    lists.push(list);
    at += 3;
    if (tokens[at]?.type !== "bullet_list_open") continue;
    for (at += 1; tokens[at]?.type !== "bullet_list_close"; at += ITEM.length) {
      const item = tokens.slice(at, at + ITEM.length);
      const inline = ITEM.every((type, index) => item[index]?.type === type) ? item[2] : undefined;
      list.cards.push(parseCard(inline ?? refuse(`an item under "${list.name}" is not one line of text`)));
    }
    at += 1;
  }
  return lists;
}

function parseCard(inline: Token): ParsedCard {
  const shape = /^\[([ x])\] .* \^([A-Za-z0-9-]+)$/.exec(inline.content);
  if (!shape) refuse(`the item "${clip(inline.content, 80)}" lacks a checkbox or an id`);
  const children = inline.children ?? [];
  const [open, close] = ["link_open", "link_close"].map((type) => children.findIndex((child) => child.type === type));
  plainText(inline, shape[2]);
  return {
    blockId: shape[2] ?? "",
    checked: shape[1] === "x",
    title: children
      .slice(open, close)
      .map((child) => child.content)
      .join(""),
    url: children[open ?? -1]?.attrGet("href") ?? "",
  };
}

function plainText(inline: Token, blockId?: string): void {
  const children = inline.children ?? [];
  const unescaped = children.map((child) => (child.type === "text" ? child.content : "·")).join("");
  const found =
    children.find((child) => !PLAIN.has(child.type))?.type ??
    OBSIDIAN_SYNTAX.exec(blockId ? unescaped.slice(0, -blockId.length - 1) : unescaped)?.[0];
  if (found) refuse(`"${clip(inline.content, 80)}" holds markup (${found})`);
}

function attempt(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function refuse(problem: string): never {
  throw new UnreadableBoard(problem);
}
