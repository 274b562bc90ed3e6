import type { ReactNode } from "react";
import { TextArea } from "@/components/ui/fields";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import { Refusal } from "@/lib/model/errors";
import type { Seen } from "@/lib/model/seen";

interface ReplyFormProps {
  /** Under which its draft is kept. */
  name: string;
  label: string;
  verb: string;
  required?: boolean;
  /** What is replied to. `send` gets it as it was when the typing began. */
  seen?: Seen;
  send(text: string, idempotencyKey: string, seen: Seen): Promise<unknown>;
  /** Other things to do, beside the button that sends. */
  children?: ReactNode;
}

/** One box and one button. What is typed outlasts a reload, and a look at another entry. */
export function ReplyForm({ name, label, verb, required, seen, send, children }: ReplyFormProps): ReactNode {
  const submit: Submit = async (values, key) => {
    // A browser takes spaces for an answer.
    if (required && !values.optional("reply")) throw new Refusal("invalid", "reply is empty.", { field: "reply" });
    await send(values.text("reply"), key, values.seen);
  };
  return (
    <Form draft={name} seen={seen} after="reset" submit={submit} className="flex flex-col gap-2">
      <TextArea name="reply" label={label} hideLabel placeholder={label} rows={2} required={required} markdown />
      <FormError />
      <div className="flex flex-wrap justify-end gap-2">
        {children}
        <SubmitButton>{verb}</SubmitButton>
      </div>
    </Form>
  );
}
