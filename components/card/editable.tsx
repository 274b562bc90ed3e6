import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Form, FormError, type FormProps, isComposing, type Submit, SubmitButton } from "@/components/ui/form";

interface Opener {
  ref: (button: HTMLButtonElement | null) => void;
  onClick: () => void;
}

interface EditableProps extends Pick<FormProps, "draft" | "seen"> {
  /** What shows at rest. The button that starts the edit takes the opener as its props. */
  shown: (opener: Opener) => ReactNode;
  submit: Submit;
  /** The fields. */
  children: ReactNode;
}

/** Swaps a value for its form, in place. Escape leaves it as it was, and the focus returns either way. */
export function Editable({ shown, children, ...form }: EditableProps): ReactNode {
  const [editing, setEditing] = useState(false);
  const returning = useRef(false);
  const close = (): void => {
    returning.current = true;
    setEditing(false);
  };
  const ref = (button: HTMLButtonElement | null): void => {
    if (!button || !returning.current) return;
    returning.current = false;
    button.focus();
  };
  if (!editing) return shown({ ref, onClick: () => setEditing(true) });
  return (
    <Editor {...form} close={close}>
      {children}
    </Editor>
  );
}

function Editor({ submit, close, children, ...kept }: Omit<EditableProps, "shown"> & { close: () => void }): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  // The fields as they were when the edit began, so that someone else's change does not land in them.
  const [fields] = useState(children);
  useEffect(() => {
    const field = form.current?.querySelector<HTMLElement>("input, textarea, select");
    field?.focus();
    if (field instanceof HTMLInputElement) field.select();
  }, []);
  const handleKey = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !isComposing(event.nativeEvent)) close();
    // A browser would open the list instead. While that is open, its keys do not come here.
    if (event.key === "Enter" && event.target instanceof HTMLSelectElement) {
      event.preventDefault();
      form.current?.requestSubmit();
    }
  };
  return (
    <Form
      ref={form}
      {...kept}
      seenOnOpening
      data-editing
      className="flex min-w-0 flex-1 flex-col gap-2"
      onKeyDownCapture={handleKey}
      submit={(values, key) => submit(values, key).then(close)}
    >
      {fields}
      <FormError />
      <div className="flex gap-2">
        <SubmitButton>Save</SubmitButton>
        <Button onClick={close}>Cancel</Button>
      </div>
    </Form>
  );
}
