import clsx from "clsx";
import { Popover } from "radix-ui";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { AssigneeField } from "@/components/shared/assignee-field";
import { TextField } from "@/components/ui/fields";
import {
  DiscardButton,
  DraftNotice,
  Form,
  FormError,
  isComposing,
  type Submit,
  SubmitButton,
} from "@/components/ui/form";
import { StatusLabel } from "@/components/ui/status";
import { pick, type Seen } from "@/lib/model/seen";
import type { CardFace } from "@/lib/model/views/card";

export type EditedField = "title" | "priority" | "assignee";

export interface Editing {
  card: CardFace;
  look: "face" | "row";
  focus: EditedField;
  /** Where the card stood on the screen. */
  place: DOMRect;
}

interface InlineEditProps extends Editing {
  /** The card as the board has it now, if it still does. */
  now: CardFace | undefined;
  assigns: boolean;
  onClose(): void;
}

/** It lies over the card, and is no part of its column, so it stays put with its text and its focus when the card moves. */
export function InlineEdit({ place, ...edit }: InlineEditProps): ReactNode {
  const anchor = useRef({ getBoundingClientRect: () => new DOMRect(place.x, place.y, place.width, 0) });
  const keep = (event: Event): void => event.preventDefault();
  return (
    <Popover.Root open onOpenChange={edit.onClose}>
      <Popover.Anchor virtualRef={anchor} />
      <Popover.Content
        aria-label="Quick changes"
        align="start"
        collisionPadding={8}
        className="panel z-25 max-h-(--radix-popover-content-available-height) w-(--radix-popover-trigger-width) min-w-56 overflow-y-auto rounded-md border-accent p-2 shadow-lg outline-none"
        onInteractOutside={keep}
        onOpenAutoFocus={keep}
        onCloseAutoFocus={keep}
        onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
      >
        <EditForm {...edit} />
      </Popover.Content>
    </Popover.Root>
  );
}

function EditForm({ card, now, look, focus, assigns, onClose }: Omit<InlineEditProps, "place">): ReactNode {
  const perform = usePerform();
  const form = useRef<HTMLFormElement>(null);
  const assignable = assigns && card.status !== "running" && !card.reference;
  // An assignment that went through is not sent again when the rest is refused.
  const [assigned, setAssigned] = useState<Seen>();

  useEffect(() => {
    const fields = form.current?.elements;
    const field = fields?.namedItem(focus) ?? fields?.namedItem("title");
    if (field instanceof HTMLElement) field.focus({ preventScroll: true });
    if (field instanceof HTMLInputElement) field.select();
  }, [focus]);

  const submit: Submit = async (values) => {
    const ref = { board: card.board, id: card.id };
    const standing = { ...pick(values.seen, ["status", "assignee"]), ...assigned };
    const assignee = values.optional("assignee") ?? null;
    const isChosen = assigned !== undefined || "assignee" in values.edits({ assignee });
    if (assignable && isChosen && assignee !== standing.assignee) {
      await perform("cards.assign", { ...ref, assignee, seen: standing });
      setAssigned({ assignee });
    }
    // A one-line field drops the line breaks of a title that it was only given.
    const title = values.text("title") === card.title.replace(/[\r\n]/g, "") ? undefined : values.text("title");
    const edits = values.edits({ title, priority: values.number("priority") ?? 0 });
    if (Object.keys(edits.seen).length > 0) await perform("cards.edit", { ...ref, ...edits });
    onClose();
  };
  return (
    <Form
      ref={form}
      aria-label={`Edit ${card.id}`}
      data-editing={card.id}
      draft={`board:edit:${card.id}`}
      seen={pick(card, ["title", "priority", "assignee", "status"])}
      submit={submit}
      className="flex flex-col gap-2"
    >
      <p className="flex items-center justify-between gap-2 text-muted text-xs">
        <span className="font-mono text-[11px]">{card.id}</span>
        {now ? <StatusLabel status={now.status} /> : "No longer here"}
      </p>
      <DraftNotice />
      <div className={clsx("grid gap-2", look === "row" && "md:grid-cols-[1fr_6rem_14rem_auto] md:items-end")}>
        <TextField name="title" label="Title" defaultValue={card.title} required />
        <TextField name="priority" label="Priority" type="number" defaultValue={card.priority} />
        {assignable && <AssigneeField name="assignee" label="Assignee" nobody="Unassigned" current={card.assignee} />}
        <div className="flex justify-end gap-1 md:pb-0.5">
          <DiscardButton look="quiet" onClick={onClose}>
            Cancel
          </DiscardButton>
          <SubmitButton>Save</SubmitButton>
        </div>
      </div>
      <FormError />
    </Form>
  );
}
