"use client";

import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useHasDraft } from "@/components/data/drafts";
import { Button, type ButtonProps } from "./button";
import { DiscardButton, DraftNotice, Form, FormError, type FormProps, isComposing, SubmitButton } from "./form";
import { SettlingContext } from "./steady";

interface DialogProps {
  title: string;
  description: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children?: ReactNode;
}

export function Dialog({ title, description, onClose, wide, children }: DialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-black/45 p-3 md:py-[9vh]">
          <Radix.Content
            className={`panel relative mx-auto p-5 shadow-2xl outline-none ${wide ? "max-w-3xl" : "max-w-lg"}`}
            // A stray click must not throw away what was typed.
            onInteractOutside={(event) => event.preventDefault()}
            onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            <Radix.Title className="wrap-anywhere pe-8 font-semibold text-base">{title}</Radix.Title>
            <Radix.Description className="wrap-anywhere mt-1 mb-4 text-muted">{description}</Radix.Description>
            {/* It covers what opened it, and names what it saw, so it works on when that moves or goes. */}
            <SettlingContext value={false}>
              {children}
              <Button look="quiet" aria-label="Close" className="absolute end-3 top-4" onClick={onClose}>
                <X />
              </Button>
            </SettlingContext>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

export interface FormDialogProps extends DialogProps, Pick<FormProps, "submit" | "draft" | "seen"> {
  /** The label of the button that submits. */
  verb: string;
  danger?: boolean;
}

export function FormDialog({ verb, submit, danger, draft, seen, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <Form
        {...{ draft, seen }}
        seenOnOpening
        className="flex flex-col gap-4"
        submit={(values, key) => submit(values, key).then(dialog.onClose)}
      >
        <DraftNotice />
        {children}
        <FormError />
        <div className="flex justify-end gap-2">
          <DiscardButton onClick={dialog.onClose}>Cancel</DiscardButton>
          <SubmitButton look={danger ? "danger" : "primary"}>{verb}</SubmitButton>
        </div>
      </Form>
    </Dialog>
  );
}

interface FormButtonProps extends Omit<FormDialogProps, "onClose"> {
  button: ButtonProps;
  /** When it no longer applies, the button goes, but an open dialog stays, and so does the way to a draft. */
  offered?: boolean;
}

/** A button that opens a form in a dialog. */
export function FormButton({ button, offered = true, ...dialog }: FormButtonProps): ReactNode {
  const hasDraft = useHasDraft(dialog.draft);
  return (
    <DialogButton
      hidden={!offered && !hasDraft}
      {...button}
      dialog={(onClose) => <FormDialog {...dialog} onClose={onClose} />}
    />
  );
}

export function DialogButton({
  dialog,
  ...button
}: ButtonProps & { dialog: (onClose: () => void) => ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...button} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}
