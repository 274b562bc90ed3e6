import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useCallback, useMemo, useRef } from "react";
import { FileFacts } from "./file-facts";
import { type FileNotes, FileTree } from "./file-tree";
import { Line } from "./line";
import { type DiffFile, type DiffLine, type DiffRow, parseDiff } from "./parse";

export interface DiffProps {
  text: string;
  /** Paths that a gate names. */
  flagged: string[];
  /** A few words to show beside a file, by its path. */
  notes?: FileNotes;
  label?: string;
  /** It is of one file, and needs no list of them. */
  single?: boolean;
  onComment?: (line: DiffLine) => void;
  /** What to show under a line. */
  below?: (line: DiffLine) => ReactNode;
}

const ROW_PIXELS = 20;
/** A diff up to this size is in the page whole, where the browser's search finds it. */
const WHOLE_ROWS = 300;
const SPARE_ROWS = 25;

export function Diff({ text, flagged, notes, label = "Diff", single, onComment, below }: DiffProps): ReactNode {
  const rows = useMemo(() => parseDiff(text), [text]);
  const files = useMemo(() => rows.filter((row) => row.kind === "file"), [rows]);
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PIXELS,
    overscan: rows.length <= WHOLE_ROWS ? WHOLE_ROWS : SPARE_ROWS,
    useFlushSync: false,
  });
  const goTo = useCallback((file: DiffFile) => list.scrollToIndex(file.row, { align: "start" }), [list]);
  const top = list.range?.startIndex ?? 0;
  const current = files.findLast((file) => file.row <= top);

  const draw = (row: DiffRow | undefined): ReactNode => {
    if (row?.kind === "file") return <FileHead file={row} flagged={flagged} notes={notes} />;
    if (row?.kind !== "line") {
      return (
        <p className="wrap-anywhere whitespace-pre-wrap bg-accent/5 px-3 font-mono text-muted leading-5">{row?.text}</p>
      );
    }
    return (
      <>
        <Line line={row} onComment={onComment} />
        {below?.(row)}
      </>
    );
  };

  return (
    <div className="@container border-t text-xs">
      <div className="flex @2xl:flex-row flex-col">
        {!single && (
          <nav
            aria-label="Changed files"
            className="relative @2xl:max-h-[70vh] max-h-36 @2xl:w-48 shrink-0 overflow-y-auto @2xl:border-e border-b @2xl:border-b-0 p-1.5"
          >
            <FileTree files={files} flagged={flagged} notes={notes} onPick={goTo} />
          </nav>
        )}
        <div className="relative min-w-0 flex-1">
          <section
            ref={scroller}
            aria-label={label}
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
            tabIndex={0}
            className="max-h-[55dvh] md:max-h-[70vh] overflow-y-auto -outline-offset-2"
          >
            <div className="relative" style={{ height: list.getTotalSize() }}>
              {current && current.row < top && (
                <div aria-hidden className="sticky top-0 z-10">
                  <FileHead file={current} flagged={flagged} notes={notes} />
                </div>
              )}
              {list.getVirtualItems().map(({ index, start }) => (
                <div
                  key={index}
                  ref={list.measureElement}
                  data-index={index}
                  className="absolute inset-x-0"
                  style={{ top: start }}
                >
                  {draw(rows[index])}
                </div>
              ))}
            </div>
          </section>
        </div>
      </div>
    </div>
  );
}

function FileHead({ file, flagged, notes }: { file: DiffFile } & Pick<DiffProps, "flagged" | "notes">): ReactNode {
  const note = notes?.get(file.path);
  return (
    <h4 className="flex items-center gap-2 border-b bg-sunken px-3 py-1.5">
      <span className="wrap-anywhere flex-1">
        <bdi className="font-medium font-mono">{file.path}</bdi>{" "}
        <span className="ms-1 text-muted">{file.facts.join(", ")}</span>{" "}
        {note && <span className="font-medium text-accent">{note}</span>}
      </span>
      <FileFacts file={file} flagged={flagged} />
    </h4>
  );
}
