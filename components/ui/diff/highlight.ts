import { common, createLowlight } from "lowlight";
import type { DiffLine } from "./parse";

export interface Token {
  text: string;
  className?: string;
}

const lowlight = createLowlight(common);
type Node = ReturnType<typeof lowlight.highlight>["children"][number];

/** Minified code is slow to highlight, and no easier to read for it. */
const MAX_BLOCK_CHARACTERS = 40_000;

const known = new WeakMap<DiffLine, Token[]>();

export function tokensOf(line: DiffLine): Token[] {
  if (!known.has(line)) {
    // Each side is a program of its own; mixed, a changed quote would colour all that follows.
    const side = line.block.filter((other) => other.sign !== (line.sign === "-" ? "+" : "-"));
    const tokens = highlight(side.map((other) => other.text).join("\n"), line.path);
    side.forEach((other, place) => {
      if (!known.has(other)) known.set(other, tokens[place] ?? []);
    });
  }
  return known.get(line) ?? [];
}

function highlight(code: string, path: string): Token[][] {
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const plain = code.length > MAX_BLOCK_CHARACTERS || !lowlight.registered(language);
  const lines: Token[][] = [[]];
  const walk = (node: Node, className?: string): void => {
    if (node.type === "element") {
      for (const child of node.children) walk(child, [node.properties.className].flat().join(" "));
    } else if (node.type === "text") {
      node.value.split("\n").forEach((text, place) => {
        if (place > 0) lines.push([]);
        if (text) lines.at(-1)?.push({ text: revealControls(text), className });
      });
    }
  };
  const nodes: Node[] = plain ? [{ type: "text", value: code }] : lowlight.highlight(language, code).children;
  for (const node of nodes) walk(node);
  return lines;
}

/** Characters that reorder text could make code read as something that it is not. */
function revealControls(text: string): string {
  return text.replace(
    /[\u202a-\u202e\u2066-\u2069]/g,
    (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase()}>`,
  );
}
