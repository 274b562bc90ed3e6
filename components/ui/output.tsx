import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { plural } from "@/lib/model/format";
import { Button } from "./button";
import { Scroller } from "./scroller";

const FOLDED_LINES = 12;
/** A fold that would hide only a line or two is not worth its button. */
const MOST_UNFOLDED_LINES = 16;
/** A longer line is a paragraph or a blob, and no row of a table. */
const WIDEST_ROW = 240;

/** What a program printed, character for character. Wide rows scroll sideways, so that columns stay aligned. A lone line wraps. */
export function ProgramOutput({ text, label }: { text: string; label?: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const lines = text.trimEnd().split("\n");
  const folds = lines.length > MOST_UNFOLDED_LINES;
  const wraps = lines.length === 1 || lines.some((line) => line.length > WIDEST_ROW);
  return (
    <div className="flex min-w-0 flex-col rounded-md bg-sunken">
      <Scroller
        dir="ltr"
        {...(label && { role: "region", "aria-label": label })}
        className={clsx("max-h-[70vh] overflow-auto p-3 text-xs/4.5", wraps && "wrap-anywhere whitespace-pre-wrap")}
      >
        {folds && !open ? lines.slice(0, FOLDED_LINES).join("\n") : text}
      </Scroller>
      {folds && (
        <Button look="quiet" aria-expanded={open} className="m-1 self-start" onClick={() => setOpen(!open)}>
          {open ? "Show less" : `Show all ${plural(lines.length, "line")}`}
        </Button>
      )}
    </div>
  );
}
