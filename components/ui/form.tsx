"use client";

import { useParams } from "next/navigation";
import { type ComponentProps, createContext, type KeyboardEvent, type ReactNode, use, useRef, useState } from "react";
import { isUnreachable, newIdempotencyKey } from "@/components/data/api";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { Button, type ButtonProps } from "./button";
import { CardIdLinks } from "./card-id-links";
import { FormValues } from "./form-values";
import { Message } from "./message";
import { Notice } from "./notice";

/** The key stays the same until the server has answered, so that sending again cannot do the thing twice. */
export type Submit = (values: FormValues, idempotencyKey: string) => Promise<unknown>;

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  submit: Submit;
  /** After a success: empty the fields, or stay busy because the page is about to change. */
  after?: "reset" | "leave";
}

interface FormState {
  busy: boolean;
  message?: string;
  field?: string;
  /** Cards that stand in the way. */
  cards?: string[];
}

const FormContext = createContext<FormState>({ busy: false });

/** The fields are uncontrolled and are never touched on a refusal, so what was typed stays. */
export function Form({ submit, after, children, ...props }: FormProps): ReactNode {
  const [state, setState] = useState<FormState>({ busy: false });
  const attempt = useRef<{ busy: boolean; key?: string }>({ busy: false });

  async function send(form: HTMLFormElement): Promise<void> {
    if (attempt.current.busy) return;
    const key = attempt.current.key ?? newIdempotencyKey();
    attempt.current = { busy: true, key };
    setState({ busy: true });
    try {
      await submit(new FormValues(form), key);
      if (after === "leave") return;
      if (after === "reset") form.reset();
      attempt.current = { busy: false };
      setState({ busy: false });
    } catch (error) {
      attempt.current = { busy: false, key: isUnreachable(error) ? key : undefined };
      setState({ busy: false, ...pointAtFault(form, error) });
    }
  }

  return (
    <form
      method="post"
      onKeyDown={handleEnter}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        void send(event.currentTarget);
      }}
      {...props}
    >
      <FormContext value={state}>{children}</FormContext>
    </form>
  );
}

/** Safari ends the composition before it sends the key, which then only its key code tells apart. */
export function isComposing(event: { isComposing: boolean; keyCode: number }): boolean {
  return event.isComposing || event.keyCode === 229;
}

function handleEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter") return;
  if (isComposing(event.nativeEvent)) {
    if (event.target instanceof HTMLInputElement) event.preventDefault();
  } else if (event.metaKey || event.ctrlKey) {
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }
}

/** Moves to the field that a refusal names, and calls it what the form calls it. */
function pointAtFault(form: HTMLFormElement, error: unknown): Omit<FormState, "busy"> {
  const message = messageOf(error);
  const field = isRefusal(error) ? error.details.field : undefined;
  const control = field && form.elements.namedItem(field);
  if (!(control instanceof HTMLElement) || !field)
    return { message, cards: isRefusal(error) ? error.details.cards : [] };
  control.closest("details")?.setAttribute("open", "");
  control.focus();
  const label = (control as HTMLInputElement).labels?.[0]?.textContent;
  const named = label && message.startsWith(`${field} `);
  return { field, message: named ? `“${label}”${message.slice(field.length)}` : message };
}

export function useFieldAtFault(): string | undefined {
  return use(FormContext).field;
}

export function FormError(): ReactNode {
  const { message, cards = [] } = use(FormContext);
  const { board } = useParams<{ board?: string }>();
  return (
    message && (
      <Notice tone="danger">
        <Message>{message}</Message> {board && <CardIdLinks board={board} ids={cards} />}
      </Notice>
    )
  );
}

export function SubmitButton(props: ButtonProps): ReactNode {
  return <Button type="submit" look="primary" busy={use(FormContext).busy} {...props} />;
}
