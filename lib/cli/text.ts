import type { DependentView } from "@/lib/model/dependents";
import { STATUSES } from "@/lib/model/statuses";
import type { PauseView, StatusCounts } from "@/lib/model/views/fleet";
import type { EventView } from "@/lib/model/views/history";
import { describeHostEvent } from "./host-events";

const ESCAPE = "\u001b";
const BELL = "\u0007";
// Narrower than Node's stripVTControlCharacters, which also drops plain text between an escape and a later bell.
const SEQUENCES = new RegExp(
  `${ESCAPE}(?:\\[[0-?]*[ -/]*[@-~]|\\]\\d+;\\P{Cc}*(?:${BELL}|${ESCAPE}\\\\)|\\([0AB])`,
  "gu",
);

/** Drops whatever could move the cursor, restyle the terminal or reorder a line. Newlines and tabs stay. */
export function printable(text: string): string {
  return text.replace(SEQUENCES, "").replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "");
}

/** Keeps a user's text from passing for a further row. */
export function oneLine(text: string): string {
  return printable(text.replace(/[\r\n\t]+/g, " "));
}

export function indent(text: string, by = "  "): string {
  return text.trimEnd().replace(/^/gm, by);
}

/** In local time. */
export function formatTime(epochSeconds: number): string {
  const offsetSeconds = new Date(epochSeconds * 1000).getTimezoneOffset() * 60;
  return new Date((epochSeconds - offsetSeconds) * 1000).toISOString().slice(0, 19).replace("T", " ");
}

export function formatCounts(counts: StatusCounts): string {
  return STATUSES.flatMap((status) => (counts[status] ? `${status}=${counts[status]}` : [])).join(", ") || "no cards";
}

export function formatPause(pause: PauseView): string | null {
  if (!pause) return null;
  return `paused${pause.until ? ` until ${formatTime(pause.until)}` : ""}${pause.reason ? `: ${pause.reason}` : ""}`;
}

export function formatEvent({ created_at, task_id, kind, actor, payload }: EventView): string {
  const details = payload ? ` ${describeHostEvent({ kind, payload }) ?? JSON.stringify(payload)}` : "";
  return `[${formatTime(created_at)}] ${(task_id ?? "-").padEnd(10)} ${kind.padEnd(18)} (${actor})${details}`;
}

type Cell = string | number | null | undefined;

/** Rows under their headings, or `whenEmpty` if there are none. */
export function table(headings: readonly string[], rows: readonly Cell[][], whenEmpty: string): string[] {
  if (rows.length === 0) return [whenEmpty];
  const cells = [headings, ...rows].map((row) => row.map((cell) => oneLine(String(cell ?? "-"))));
  const widths = headings.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** Makes the printer of a table, for one row or many. A column is its heading, with a row's key or a function. */
export function tableOf<Row>(
  whenEmpty: string,
  columns: Record<string, keyof Row | ((row: Row) => Cell | readonly string[])>,
): (rows: Row | Row[]) => string[] {
  const cellsOf = (row: Row): Cell[] =>
    Object.values(columns).map((column) => {
      const value = typeof column === "function" ? column(row) : row[column];
      return Array.isArray(value) ? value.join(", ") || null : (value as Cell);
    });
  return (rows) => table(Object.keys(columns), (Array.isArray(rows) ? rows : [rows]).map(cellsOf), whenEmpty);
}

/** Indented `name: value` lines. Those with no value are left out. */
export function facts(values: Record<string, Cell | boolean>): string[] {
  const present = Object.entries(values).filter(([, value]) => value === 0 || Boolean(value));
  const width = Math.max(...present.map(([name]) => name.length)) + 1;
  return present.map(
    ([name, value]) => `  ${`${name}:`.padEnd(width)} ${value === true ? "yes" : oneLine(String(value))}`,
  );
}

export function section(heading: string, content: string | readonly string[] | null): string[] {
  return content?.length ? ["", `${heading}:`, indent([content].flat().join("\n"))] : [];
}

export function describeDependent({ label, effect }: DependentView): string {
  return oneLine(`${label}: ${effect}`);
}
