import Papa from "papaparse";

/** A tie goes to the earlier one: a comma is often a decimal mark or part of a sentence, and a tab never is. */
const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLED_ROWS = 50;
/** Excel's way to name the separator, on a first line of its own. */
const DECLARED = /^"?sep=(.)"?[^\S\n]*\n/i;

interface TableContent {
  rows: string[][];
  hasOpenQuote: boolean;
}

/** Reads separated values whose lines end in LF. */
export function readTable(text: string): TableContent {
  const [declaration = "", declared] = DECLARED.exec(text) ?? [];
  const { data, errors } = parse(text.slice(declaration.length), declared ?? separatorOf(text));
  return { rows: data, hasOpenQuote: errors.some((error) => error.type === "Quotes") };
}

function parse(text: string, delimiter: string, preview = 0): Papa.ParseResult<string[]> {
  return Papa.parse<string[]>(text, { delimiter, newline: "\n", skipEmptyLines: "greedy", preview });
}

/** The one that cuts the most rows into equally many cells. Papa's own guess is thrown by a title or decimal commas. */
function separatorOf(text: string): string {
  const fits = SEPARATORS.map((separator) => {
    const { data, errors } = parse(text, separator, SAMPLED_ROWS);
    const widths = data.map((row) => row.length).filter((width) => width > 1);
    const alike = Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
    // A stray one in a single column separates nothing.
    return { separator, rows: widths.length * 3 > data.length ? alike - errors.length / 2 : 0 };
  });
  return fits.reduce((best, fit) => (fit.rows > best.rows ? fit : best), { separator: ",", rows: 0 }).separator;
}
