import {
  type DocumentOptions,
  LineCounter,
  type ParseOptions,
  parseDocument,
  type SchemaOptions,
  type ToJSOptions,
  visit,
} from "yaml";

const QUOTE_IT = 'A value that starts with * or holds ": " needs quotes';
const NO_TABS = "It is indented with a tab. Indent with spaces";
const PLAIN_SPACES = "It has a no-break space, as text from a web page may. Type a plain space, or quote the value";

/** YAML takes a no-break space for a letter, so in these places one would silently change the structure. */
const MISPLACED_SPACE = /^-?\u00A0|:\u00A0|\u00A0#|\u00A0$/;

type Options = DocumentOptions & SchemaOptions & Pick<ParseOptions, "uniqueKeys"> & Pick<ToJSOptions, "maxAliasCount">;

/** Throws what is wrong, with its line. */
export function parseYaml(text: string, { maxAliasCount, ...options }: Options = {}): unknown {
  // YAML counts a lone CR as a line break, and this parser does not.
  const source = text.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { ...options, lineCounter, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const fail = (offset: number, cause: string): never => {
    throw new Error(`Line ${lineAt(offset)} is not valid YAML. ${cause}.`);
  };
  const anchors = new Set<string | undefined>();
  visit(document, {
    Value: (_key, { anchor }) => void anchors.add(anchor),
    Alias(_key, alias) {
      if (!anchors.has(alias.source)) fail(alias.range?.[0] ?? 0, QUOTE_IT);
    },
    Scalar(_key, { type, range, anchor }) {
      anchors.add(anchor);
      const at = type === "PLAIN" && range ? source.slice(range[0], range[1]).search(MISPLACED_SPACE) : -1;
      if (range && at >= 0) fail(range[0] + at, PLAIN_SPACES);
    },
  });
  const [error] = document.errors;
  if (!error) return document.toJS({ maxAliasCount });
  const [offset] = error.pos;
  if (/^ *\t/.test(source.split("\n")[lineAt(offset) - 1] ?? "") && error.code.includes("INDENT"))
    fail(offset, NO_TABS);
  return fail(offset, error.code === "BLOCK_AS_IMPLICIT_KEY" ? QUOTE_IT : error.message);
}
