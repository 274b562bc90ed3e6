import { createContext, type ReactNode, useMemo, useState } from "react";
import { useCan, useMe } from "@/components/data/session";
import type { CardFace } from "@/lib/model/views/card";
import { followCard } from "./card-focus";
import { type Editing, InlineEdit } from "./inline-edit";

interface Editor {
  mayEdit(card: CardFace): boolean;
  edit(editing: Editing): void;
}

/** Who is looking, read once for the whole board. Null where nothing can be changed. */
export const EditorContext = createContext<Editor | null>(null);

interface CardEditorProps {
  cards: CardFace[];
  frozen: boolean;
  children: ReactNode;
}

/** Lets the cards inside be edited, one at a time. */
export function CardEditor({ cards, frozen, children }: CardEditorProps): ReactNode {
  const { name } = useMe();
  const routes = useCan("route");
  const tends = useCan("tend");
  const [editing, edit] = useState<Editing>();
  const editor = useMemo(() => {
    const mayEdit = (card: CardFace): boolean =>
      card.status !== "archived" && (routes || (tends && card.created_by === name));
    return frozen ? null : { mayEdit, edit };
  }, [frozen, name, routes, tends]);
  const close = (closed: Editing): void => {
    if (document.activeElement?.closest(`[data-editing="${closed.card.id}"]`)) followCard(closed.card.id);
    // A slow save must not close the editor of the next card.
    edit((open) => (open === closed ? undefined : open));
  };
  return (
    <EditorContext value={editor}>
      {children}
      {editing && (
        <InlineEdit
          key={editing.card.id}
          {...editing}
          now={cards.find(({ id }) => id === editing.card.id)}
          assigns={routes}
          onClose={() => close(editing)}
        />
      )}
    </EditorContext>
  );
}
