import { type ReactNode, useCallback, useRef } from "react";
import { Diff, type DiffProps } from "@/components/ui/diff/diff";
import type { DiffLine } from "@/components/ui/diff/parse";
import { DraftBox } from "./draft-box";
import { type Place, readDrafts, samePlace, setDraft, useDrafts } from "./drafts";

const QUOTED_CHARACTERS = 1000;

function placeOf({ path, text, old, new: current }: DiffLine): Place {
  return {
    path,
    line: current ?? old ?? 1,
    side: current === null ? "old" : "new",
    quote: text.slice(0, QUOTED_CHARACTERS),
  };
}

/** A diff whose lines take comments, if it is given the card that they are for. */
export default function CommentedDiff({
  card,
  ...diff
}: Pick<DiffProps, "text" | "flagged" | "notes" | "label" | "single"> & { card?: string }): ReactNode {
  const drafts = useDrafts(card ?? "");
  // Only a box that was just asked for takes the focus, not one that scrolls back into view.
  const asked = useRef<DiffLine>(null);
  const onComment = useCallback(
    (line: DiffLine) => {
      const place = placeOf(line);
      if (!card || readDrafts(card).some((draft) => samePlace(draft, place))) return;
      asked.current = line;
      setDraft(card, place, "");
    },
    [card],
  );
  if (!card) return <Diff {...diff} />;

  const below = (line: DiffLine): ReactNode => {
    const place = placeOf(line);
    const draft = drafts.find((candidate) => samePlace(candidate, place));
    const focus = (box: HTMLTextAreaElement | null): void => {
      if (!box || asked.current !== line) return;
      asked.current = null;
      box.focus();
    };
    return (
      draft && (
        <div className="border-y bg-sunken p-2">
          <DraftBox card={card} draft={draft} ref={focus} />
        </div>
      )
    );
  };
  return <Diff {...diff} onComment={onComment} below={below} />;
}
