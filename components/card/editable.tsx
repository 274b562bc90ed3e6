import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useDraftPlace, useHasDraft } from "@/components/data/drafts";
import { Button } from "@/components/ui/button";
import {
  DiscardButton,
  DraftNotice,
  Form,
  FormError,
  isComposing,
  type Submit,
  SubmitButton,
} from "@/components/ui/form";
import type { Seen } from "@/lib/model/seen";

interface Opener {
  ref: (button: HTMLButtonElement | null) => void;
  onClick: () => void;
}

export interface EditorProps {
  submit: Submit;
  draft: string | false;
  seen: Seen;
  /** The fields. */
  children: ReactNode;
  /** Fields that follow the card while the edit lasts. */
  live?: ReactNode;
}

interface EditableProps extends EditorProps {
  /** What shows at rest. The button that starts the edit takes the opener as its props. */
  shown: (opener: Opener) => ReactNode;
}

/** Swaps a value for its form, in place. Escape puts the edit aside, Cancel discards it, and the focus returns. */
export function Editable({ shown, ...editor }: EditableProps): ReactNode {
  const [editing, setEditing] = useState<"asked" | "resumed">();
  const hasDraft = useHasDraft(editor.draft);
  const place = useDraftPlace(editor.draft);
  useEffect(() => {
    if (place.read() !== undefined) setEditing((now) => now ?? "resumed");
  }, [place]);
  const returning = useRef(false);
  const open = (): void => setEditing("asked");
  const close = (): void => {
    returning.current = true;
    setEditing(undefined);
  };
  const ref = (button: HTMLButtonElement | null): void => {
    if (!button || !returning.current) return;
    returning.current = false;
    button.focus();
  };
  if (editing) return <Editor {...editor} takesFocus={editing === "asked"} close={close} />;
  return (
    <>
      {shown({ ref, onClick: open })}
      {hasDraft && (
        <Button look="quiet" className="self-start" onClick={open}>
          Continue your unsaved edit
        </Button>
      )}
    </>
  );
}

function Editor({
  submit,
  close,
  takesFocus,
  children,
  live,
  draft,
  seen,
}: EditorProps & { takesFocus: boolean; close: () => void }): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  // The fields as they were when the edit began, so that someone else's change does not land in them.
  const [fields] = useState(children);
  useEffect(() => {
    if (!takesFocus) return;
    const field = form.current?.querySelector<HTMLElement>("input, textarea, select");
    field?.focus();
    if (field instanceof HTMLInputElement) field.select();
  }, [takesFocus]);
  const handleKey = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !isComposing(event.nativeEvent)) close();
  };
  return (
    <Form
      ref={form}
      {...{ draft, seen }}
      seenOnOpening
      data-editing
      className="flex min-w-0 flex-1 flex-col gap-2"
      onKeyDownCapture={handleKey}
      submit={(values, key) => submit(values, key).then(close)}
    >
      {fields}
      {live}
      <DraftNotice onDiscard={close} />
      <FormError />
      <div className="flex gap-2">
        <SubmitButton>Save</SubmitButton>
        <DiscardButton onClick={close}>Cancel</DiscardButton>
      </div>
    </Form>
  );
}
