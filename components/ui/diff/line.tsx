import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { tokensOf } from "./highlight";
import type { DiffLine } from "./parse";

const WASH = { "+": "bg-ok/10", "-": "bg-danger/10", " ": "" };
const GUTTER = "flex shrink-0 select-none items-start text-end text-muted tabular-nums *:w-[5.5ch] *:pe-1";

export const Line = memo(function Line({
  line,
  onComment,
}: {
  line: DiffLine;
  onComment?: (line: DiffLine) => void;
}): ReactNode {
  const numbers = (
    <>
      <span className="@2xl:block hidden">{line.old}</span>
      <span className="@2xl:block hidden">{line.new}</span>
      <span className="@2xl:hidden">{line.new ?? line.old}</span>
    </>
  );
  return (
    <div className={clsx("flex font-mono leading-5", WASH[line.sign])}>
      {onComment ? (
        <button
          type="button"
          title="Comment on this line"
          aria-label={`Comment on ${line.new === null ? "removed " : ""}line ${line.new ?? line.old} of ${line.path}`}
          onClick={() => onComment(line)}
          className={clsx(GUTTER, "-outline-offset-2 hover:bg-action hover:text-white")}
        >
          {numbers}
        </button>
      ) : (
        <span className={GUTTER}>{numbers}</span>
      )}
      <span className="w-4 shrink-0 select-none text-center text-muted">{line.sign}</span>
      <code dir="ltr" className="wrap-anywhere [tab-size:4] min-w-0 flex-1 whitespace-pre-wrap pe-2">
        {tokensOf(line).map(({ text, className }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line's tokens never change.
          <span key={place} className={className}>
            {text}
          </span>
        ))}
      </code>
    </div>
  );
});
