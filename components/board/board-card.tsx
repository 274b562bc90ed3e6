import clsx from "clsx";
import { Pencil } from "lucide-react";
import { createContext, type KeyboardEvent, memo, type ReactNode, use, useState } from "react";
import { flushSync } from "react-dom";
import { Face } from "@/components/shared/face";
import type { CardFace } from "@/lib/model/views/card";
import { type EditedField, InlineEdit } from "./inline-edit";
import { Movable } from "./moves";
import { ListRow } from "./row";
import { focusCard } from "./use-card-keys";

export interface Editor {
  name: string;
  routes: boolean;
  tends: boolean;
}

/** Who is looking, read once for the whole board. Null where nothing can be changed. */
export const EditorContext = createContext<Editor | null>(null);

const EDIT_KEYS: Record<string, EditedField> = { e: "title", p: "priority", a: "assignee" };

/** A card on the board or in the list, which turns into a form where it stands. */
export const BoardCard = memo(function BoardCard({ card, look }: { card: CardFace; look: "face" | "row" }): ReactNode {
  const editor = use(EditorContext);
  const [editing, setEditing] = useState<EditedField>();
  const editable = card.status !== "archived" && (editor?.routes || (editor?.tends && card.created_by === editor.name));

  if (editing && editor) {
    const close = (): void => {
      flushSync(() => setEditing(undefined));
      if (document.activeElement === document.body) focusCard(card.id);
    };
    return <InlineEdit card={card} look={look} focus={editing} assigns={editor.routes} onClose={close} />;
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const field = EDIT_KEYS[event.key];
    if (!field || !editable || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    setEditing(field);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the link and buttons inside it.
    <div
      className={clsx("group/card relative", look === "row" && "mx-2 [&_label]:start-0.5 [&_label]:top-1.5")}
      onKeyDown={onKeyDown}
    >
      <Movable card={card}>{look === "face" ? <Face card={card} /> : <ListRow card={card} />}</Movable>
      {editable && (
        <button
          type="button"
          aria-label={`Edit ${card.id}`}
          title="Edit (E)"
          onClick={() => setEditing("title")}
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
