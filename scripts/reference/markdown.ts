import { isDeepStrictEqual } from "node:util";

type Blocks = string | readonly Blocks[];

/** Fewer shared entries than this are quicker to read again than to look up. */
const WORTH_SHARING = 6;

export function page(title: string, source: string, ...blocks: Blocks[]): string {
  const notice = `This page is generated from ${source}. To change it, edit the source and run \`npm run docs\`.`;
  return `${paragraphs([`# ${title}`, notice, blocks])}\n`;
}

function paragraphs(blocks: Blocks): string {
  return typeof blocks === "string" ? blocks : blocks.map(paragraphs).filter(Boolean).join("\n\n");
}

export function code(text: string): string {
  return `\`${text}\``;
}

/** Keeps a description's `<`, `*` and `_` from being read as markup. Its code spans stay as they are. */
export function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]|\b_|_\b/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

export function sentence(text: string): string {
  return prose(text.replace(/\.?$/, "."));
}

/** Links to headings on the same page, by the anchors that GitHub gives them. */
export function links(headings: readonly string[]): string {
  const anchor = (heading: string): string => heading.toLowerCase().replaceAll(".", "").replaceAll(" ", "-");
  return headings.map((heading) => `[${heading}](#${anchor(heading)})`).join(", ");
}

export function table(headings: readonly string[], rows: readonly string[][]): string {
  return [headings, headings.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

/** A flag, an argument or a field. */
export interface Entry {
  name: string;
  /** What follows the name. */
  text: string;
  /** The fields of an object, or of each object in a list. */
  inner?: readonly Entry[];
}

/** Writes lists of entries. Where a list repeats nearly all of an earlier one, it names that one instead. */
export class Lists {
  private readonly written: { owner: string; entries: readonly Entry[] }[] = [];

  /** `owner` is what a later list calls this one. */
  write(owner: string, entries: readonly Entry[]): string {
    for (const earlier of this.written) {
      const [own, lacking] = [without(entries, earlier.entries), without(earlier.entries, entries)];
      const shared = entries.length - own.length;
      if (shared < WORTH_SHARING || shared < 3 * lacking.length) continue;
      const except = lacking.length > 0 ? `, except ${lacking.map(({ name }) => code(name)).join(", ")}` : "";
      return [`- All that ${earlier.owner} takes${except}`, ...this.bullets(owner, own)].join("\n");
    }
    this.written.push({ owner, entries });
    return this.bullets(owner, entries).join("\n");
  }

  private bullets(owner: string, entries: readonly Entry[]): string[] {
    return entries.flatMap(({ name, text, inner = [] }) => [
      `- ${code(name)}${text}`,
      ...(inner.length > 0 ? [this.write(`${code(name)} of ${owner}`, inner).replace(/^/gm, "  ")] : []),
    ]);
  }
}

function without(entries: readonly Entry[], others: readonly Entry[]): Entry[] {
  return entries.filter((entry) => !others.some((other) => isDeepStrictEqual(entry, other)));
}
