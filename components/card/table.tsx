// biome-ignore-all lint/suspicious/noArrayIndexKey: the rows and cells of a stored file never move.

import { type ReactNode, useMemo } from "react";
import { Scroller } from "@/components/ui/scroller";

import { readTable } from "./read-table";

const MAX = { rows: 500, columns: 50 };

export default function Table({ text }: { text: string }): ReactNode {
  const { rows: data, hasOpenQuote } = useMemo(() => readTable(text), [text]);
  const [head = [], ...rows] = data;
  const notes = [
    rows.length > MAX.rows && `The first ${MAX.rows} of ${rows.length.toLocaleString("en")} rows are shown.`,
    data.some((row) => row.length > MAX.columns) && `The first ${MAX.columns} columns are shown.`,
    hasOpenQuote && "A quote in the file is not closed properly.",
  ].filter(Boolean);
  return (
    <>
      <Scroller as="div" className="max-h-[70vh] overflow-auto">
        <table className="w-full text-xs tabular-nums">
          <thead className="sticky top-0 bg-sunken">
            <tr>
              {head.slice(0, MAX.columns).map((cell, column) => (
                <th key={column} scope="col" dir="auto" className="px-2 py-1.5 text-start font-medium">
                  {cell}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="divide-y">
            {rows.slice(0, MAX.rows).map((row, place) => (
              <tr key={place}>
                {row.slice(0, MAX.columns).map((cell, column) => (
                  <td key={column} dir="auto" className="whitespace-pre-wrap px-2 py-1 align-top">
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {notes.length > 0 && <p className="mt-2 text-muted text-xs">{notes.join(" ")}</p>}
    </>
  );
}
