import { LineCounter, parseDocument, visit } from "yaml";

const TAB_STOP = 4;
const QUOTE_IT = 'A value that starts with * or holds ": " needs quotes';

/** Throws what is wrong, with its line. YAML forbids tabs as indentation, but editors put them there. */
export function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const parse = (source: string): ReturnType<typeof parseDocument> =>
    parseDocument(source, { lineCounter, prettyErrors: false });
  // Text pasted from a web page has no-break spaces where YAML needs plain ones.
  const source = text.replace(/\r\n?/g, "\n").replaceAll("\u00A0", " ");
  const indentsWithTabs = parseDocument(source).errors.length > 0 && /^ *\t/m.test(source);
  const document = parse(indentsWithTabs ? source.replace(/^[ \t]+/gm, expandTabs) : source);
  const fail = (offset: number, cause: string): never => {
    throw new Error(`Line ${lineCounter.linePos(offset).line} is not valid YAML. ${cause}.`);
  };
  visit(document, {
    Alias(_key, alias) {
      if (!alias.resolve(document)) fail(alias.range?.[0] ?? 0, QUOTE_IT);
    },
  });
  const [error] = document.errors;
  if (error) fail(error.pos[0], error.code === "BLOCK_AS_IMPLICIT_KEY" ? QUOTE_IT : error.message);
  return document.toJS();
}

function expandTabs(indent: string): string {
  const width = [...indent].reduce((at, one) => (one === "\t" ? at - (at % TAB_STOP) + TAB_STOP : at + 1), 0);
  return " ".repeat(width);
}
