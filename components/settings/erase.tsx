import { type ReactNode, useRef, useState } from "react";
import { EraseDialog } from "@/components/shared/erase-dialog";
import { TextArea, TextField } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import type { Input } from "@/lib/api/operations/types";

export function EraseSettings(): ReactNode {
  const textForm = useRef<HTMLFormElement>(null);
  const [target, setTarget] = useState<Input<"erase.run">>();
  const close = (erased: boolean): void => {
    if (erased) textForm.current?.reset();
    setTarget(undefined);
  };
  return (
    <>
      <Section title="Erase a text">
        <p className="text-muted">
          Takes a password or personal data out of cards, history, search, logs and files, on every board. You first see
          where it occurs.
        </p>
        <Form
          ref={textForm}
          draft={false}
          className="flex max-w-xl flex-col gap-3"
          submit={async (values) => setTarget({ text: values.text("text") })}
        >
          <TextArea
            name="text"
            label="Text"
            hint="Only the secret part, exactly as it was written."
            rows={3}
            required
            autoComplete="off"
            spellCheck={false}
          />
          <SubmitButton look="plain" className="self-start">
            Find the text
          </SubmitButton>
        </Form>
      </Section>
      <Section title="Erase a file">
        <Form
          draft={false}
          className="flex max-w-xl flex-col gap-3"
          submit={async (values) => setTarget({ attachment_id: values.number("attachment_id") })}
        >
          <TextField
            name="attachment_id"
            label="Attachment number"
            hint="For a removed one, its card's activity gives the number. Any other has a button on its card."
            type="number"
            min={1}
            required
          />
          <SubmitButton look="plain" className="self-start">
            Find the file
          </SubmitButton>
        </Form>
      </Section>
      {target && <EraseDialog title={`Erase the ${target.text ? "text" : "file"}`} target={target} onClose={close} />}
    </>
  );
}
