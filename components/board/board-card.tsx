import clsx from "clsx";
import { Pencil } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, use, useRef } from "react";
import { Face } from "@/components/shared/face";
import type { CardFace } from "@/lib/model/views/card";
import { EditorContext } from "./editor";
import type { EditedField } from "./inline-edit";
import { Movable, useMovesStore } from "./moves";
import { ListRow } from "./row";

const EDIT_KEYS: Record<string, EditedField> = { e: "title", p: "priority", a: "assignee" };

/** A card on the board or in the list. */
export const BoardCard = memo(function BoardCard({ card, look }: { card: CardFace; look: "face" | "row" }): ReactNode {
  const editor = use(EditorContext);
  const store = useMovesStore();
  const element = useRef<HTMLDivElement>(null);
  const editable = editor?.mayEdit(card) && !store.isUnconfirmed(card);
  const edit = (focus: EditedField): void => {
    if (element.current) editor?.edit({ card, look, focus, place: element.current.getBoundingClientRect() });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const field = EDIT_KEYS[event.key.toLowerCase()];
    if (!field || !editable || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (store.state.dragged.length === 0) edit(field);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the link and buttons inside it.
    <div
      ref={element}
      className={clsx("group/card relative", look === "row" && "mx-2 [&_label]:start-0.5 [&_label]:top-1.5")}
      onKeyDown={onKeyDown}
    >
      <Movable card={card}>{look === "face" ? <Face card={card} /> : <ListRow card={card} />}</Movable>
      {editable && (
        <button
          type="button"
          aria-label={`Edit ${card.id}`}
          title="Edit (E)"
          onClick={() => edit("title")}
          className={clsx(
            "absolute grid size-6 place-items-center rounded bg-surface text-muted opacity-0 hover:bg-hover hover:text-ink group-focus-within/card:opacity-100 group-hover/card:opacity-100 pointer-coarse:opacity-100",
            look === "row" ? "end-2 top-1.5" : card.status === "done" ? "end-1 bottom-1" : "end-1 bottom-8.5",
          )}
        >
          <Pencil className="size-3" />
        </button>
      )}
    </div>
  );
});
