import { type ReactNode, useCallback, useRef } from "react";
import { Diff, type DiffProps } from "@/components/ui/diff/diff";
import type { DiffLine } from "@/components/ui/diff/parse";
import { DraftBox } from "./draft-box";
import { type CommentTarget, type Place, samePlace, useLineComments } from "./drafts";

const QUOTED_CHARACTERS = 1000;

function placeOf({ path, text, old, new: current }: DiffLine, handoff: string): Place {
  return {
    handoff,
    path,
    line: current ?? old ?? 1,
    side: current === null ? "old" : "new",
    quote: text.slice(0, QUOTED_CHARACTERS),
  };
}

/** A diff whose lines take comments, if it is given the hand-off that they are for. */
export default function CommentedDiff({
  target,
  ...diff
}: Pick<DiffProps, "text" | "flagged" | "notes" | "label" | "single"> & { target?: CommentTarget }): ReactNode {
  const { card = "", handoff = "" } = target ?? {};
  const { all, begin } = useLineComments(card);
  // Only a box that was just asked for takes the focus, not one that scrolls back into view.
  const asked = useRef<DiffLine>(null);
  const onComment = useCallback(
    (line: DiffLine) => {
      if (begin(placeOf(line, handoff))) asked.current = line;
    },
    [begin, handoff],
  );
  if (!target) return <Diff {...diff} />;

  const below = (line: DiffLine): ReactNode => {
    const place = placeOf(line, handoff);
    const comment = all.find((candidate) => samePlace(candidate, place));
    const focus = (box: HTMLTextAreaElement | null): void => {
      if (!box || asked.current !== line) return;
      asked.current = null;
      box.focus();
    };
    return (
      comment && (
        <div className="border-y bg-sunken p-2">
          <DraftBox card={card} comment={comment} ref={focus} />
        </div>
      )
    );
  };
  return <Diff {...diff} onComment={onComment} below={below} />;
}
