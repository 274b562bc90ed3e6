import type { ReactNode } from "react";

interface NumberTableProps {
  label: string;
  headings: string[];
  /** The first cell names its row. */
  rows: [string, ...(string | number)[]][];
}

export function NumberTable({ label, headings, rows }: NumberTableProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
    <section aria-label={`${label}, as a table`} tabIndex={0} className="max-h-72 overflow-auto">
      <table className="w-full whitespace-nowrap text-end text-xs tabular-nums **:px-2 **:py-1.5 [&_:is(thead,tbody,tr)]:p-0">
        <thead className="sticky top-0 bg-surface text-muted">
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col" className="text-end font-normal first:text-start">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells]) => (
            <tr key={name} className="border-t">
              <th scope="row" className="text-start font-medium">
                {name}
              </th>
              {cells.map((cell, column) => (
                <td key={headings[column + 1]}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
