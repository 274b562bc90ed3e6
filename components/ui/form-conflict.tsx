import type { ReactNode } from "react";
import { type Change, fieldLabel } from "@/lib/model/seen";

/** The other person's version of each long text, whole, to be read or copied from. */
export function TheirTexts({ changed }: { changed: Change[] }): ReactNode {
  return changed.map(({ field, now }) => (
    <figure key={field} className="mt-2">
      <figcaption className="font-medium">Their {fieldLabel(field)}</figcaption>
      <pre dir="auto" className="whitespace-pre-wrap rounded border bg-surface p-2 font-sans">
        {String(now)}
      </pre>
    </figure>
  ));
}
