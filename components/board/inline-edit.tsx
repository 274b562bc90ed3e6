import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { AssigneeField } from "@/components/shared/assignee-field";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { Form, FormError, isComposing, type Submit, SubmitButton } from "@/components/ui/form";
import { given } from "@/lib/model/json";
import { pick, stageOf } from "@/lib/model/seen";
import type { CardFace } from "@/lib/model/views/card";

export type EditedField = "title" | "priority" | "assignee";

interface InlineEditProps {
  card: CardFace;
  look: "face" | "row";
  focus: EditedField;
  assigns: boolean;
  onClose: () => void;
}

export function InlineEdit({ card, look, focus, assigns, onClose }: InlineEditProps): ReactNode {
  const perform = usePerform();
  const form = useRef<HTMLFormElement>(null);
  // Only what was changed here is sent, so that someone else's edit meanwhile is not undone.
  const [before] = useState(card);
  const assignable = assigns && before.status !== "running" && !before.reference;

  useEffect(() => {
    const fields = form.current?.elements;
    const field = fields?.namedItem(focus) ?? fields?.namedItem("title");
    if (field instanceof HTMLElement) field.focus();
    if (field instanceof HTMLInputElement) field.select();
  }, [focus]);

  const submit: Submit = async (values) => {
    const ref = { board: card.board, id: card.id };
    const title = values.text("title") === before.title.replace(/[\r\n]/g, "") ? undefined : values.text("title");
    const typed = values.number("priority") ?? 0;
    const priority = typed === before.priority ? undefined : typed;
    const assignee = values.optional("assignee") ?? null;
    const seen = pick(before, Object.keys(given({ title, priority })));
    if (title !== undefined || priority !== undefined) await perform("cards.edit", { ...ref, title, priority, seen });
    if (assignable && assignee !== before.assignee)
      await perform("cards.assign", { ...ref, assignee, seen: { ...stageOf(before), assignee: before.assignee } });
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || isComposing(event.nativeEvent)) return;
    event.stopPropagation();
    onClose();
  };
  const row = look === "row";
  return (
    <Form
      ref={form}
      aria-label={`Edit ${card.id}`}
      data-editing
      submit={submit}
      onKeyDownCapture={onKeyDown}
      className={clsx("flex flex-col gap-2", row ? "px-4 py-1.5" : "panel rounded-md border-accent p-2")}
    >
      <div className={clsx("grid gap-2", row && "md:grid-cols-[1fr_6rem_14rem_auto] md:items-end")}>
        <TextField name="title" label="Title" defaultValue={before.title} required />
        <TextField name="priority" label="Priority" type="number" defaultValue={before.priority} />
        {assignable && <AssigneeField name="assignee" label="Assignee" nobody="Unassigned" current={before.assignee} />}
        <div className="flex justify-end gap-1 md:pb-0.5">
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
          <SubmitButton>Save</SubmitButton>
        </div>
      </div>
      <FormError />
    </Form>
  );
}
