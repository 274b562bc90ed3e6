"use client";

import { useParams } from "next/navigation";
import {
  type ComponentProps,
  createContext,
  type KeyboardEvent,
  type ReactNode,
  use,
  useImperativeHandle,
  useRef,
  useState,
} from "react";
import { isUnreachable } from "@/components/data/api";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { type Change, QUOTED_CHARACTERS, type Seen } from "@/lib/model/seen";
import { Button, type ButtonProps } from "./button";
import { CardIdLinks } from "./card-id-links";
import { TheirTexts } from "./form-conflict";
import { FormValues } from "./form-values";
import { Message } from "./message";
import { Notice } from "./notice";
import { SettlingContext, useSettling } from "./steady";
import { useArmed } from "./use-armed";
import { useFormDraft } from "./use-form-draft";

/** The key stays the same until the server has answered, so that sending again cannot do the thing twice. */
export type Submit = (values: FormValues, idempotencyKey: string) => Promise<unknown>;

export interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  submit: Submit;
  /** After a success: empty the fields, stay busy because the page is about to change, or keep the draft, as for a preview. */
  after?: "reset" | "leave" | "keep";
  /** The name under which what is typed is kept, which must name its subject too. `false` keeps nothing. */
  draft: string | false;
  /** The subject as it is on screen. Once the typing begins, `submit` gets it as it was then. */
  seen?: Seen;
  /** `submit` gets the subject as it was when the form appeared, as suits a dialog, which covers the page. */
  seenOnOpening?: boolean;
}

interface FormState {
  busy: boolean;
  message?: string;
  field?: string;
  /** Cards that stand in the way. */
  cards?: string[];
  /** Someone else's changes to texts that this form holds too, or that the message cuts short. */
  theirs?: Change[];
}

interface FormHandle extends FormState {
  restored: boolean;
  /** Throws the draft away, and shows the fields as they first were. */
  discard(): void;
}

const ARRIVED =
  "What you sent earlier did arrive, though its answer was lost. This differs from it, so nothing more was done. Send it again if you want both.";

const FormContext = createContext<FormHandle>({ busy: false, restored: false, discard: () => undefined });

/** Another draft is another form, so what was typed for one subject never stays in place for the next. */
export function Form(props: FormProps): ReactNode {
  return <OneForm key={props.draft || undefined} {...props} />;
}

/** The fields are never touched on a refusal, so what was typed stays. */
function OneForm({
  submit,
  after,
  draft: name,
  seen = {},
  seenOnOpening,
  ref,
  children,
  onChange,
  ...props
}: FormProps): ReactNode {
  const element = useRef<HTMLFormElement>(null);
  useImperativeHandle(ref, () => element.current as HTMLFormElement);
  const [opening, setOpening] = useState(seen);
  const draft = useFormDraft(element, name, seenOnOpening ? opening : seen);
  const [state, setState] = useState<FormState>({ busy: false });
  const [discards, setDiscards] = useState(0);
  // The second half of a double press must not overrule a refusal that nobody has had time to read.
  const [conflict, setConflict] = useState<string>();
  const ready = [useArmed(conflict), !useSettling()].every(Boolean);
  const attempt = useRef<{ busy: boolean; told: Seen }>({ busy: false, told: {} });

  async function send(form: HTMLFormElement): Promise<void> {
    const { busy, told } = attempt.current;
    if (busy || !ready) return;
    attempt.current = { busy: true, told };
    setState({ busy: true });
    const key = draft.noteSent();
    try {
      const shown = { first: draft.seen(), resumed: draft.resumed(), now: seen, told };
      await submit(new FormValues(form, shown), key);
      if (after === "keep") draft.noteRefused();
      else draft.noteAccepted(after === "reset");
      if (after === "leave") return;
      attempt.current = { busy: false, told: after === "keep" ? told : {} };
      setState({ busy: false });
    } catch (error) {
      if (!isUnreachable(error)) draft.noteRefused();
      const changed = (isRefusal(error) && error.details.changed) || [];
      const news = Object.fromEntries(changed.map(({ field, now }) => [field, now]));
      attempt.current = { busy: false, told: { ...told, ...news } };
      if (changed.length > 0) setConflict(JSON.stringify(changed));
      const isLongText = ({ field, now }: Change): boolean =>
        (typeof now === "string" && now.length > QUOTED_CHARACTERS) ||
        (Boolean(now) && form.elements.namedItem(field) instanceof HTMLTextAreaElement);
      const isKeyUsed = isRefusal(error, "conflict") && error.message.includes(key);
      const fault = isKeyUsed ? { message: ARRIVED } : pointAtFault(form, error);
      setState({ busy: false, theirs: changed.filter(isLongText), ...fault });
    }
  }

  function discard(): void {
    draft.discard();
    element.current?.reset();
    attempt.current = { busy: attempt.current.busy, told: {} };
    setOpening(seen);
    setDiscards(discards + 1);
    setState({ busy: state.busy });
  }

  return (
    <form
      ref={element}
      method="post"
      onKeyDown={handleEnter}
      onChange={(event) => {
        draft.noteInput(event.target);
        onChange?.(event);
      }}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        void send(event.currentTarget);
      }}
      {...props}
    >
      <FormContext key={discards} value={{ ...state, restored: draft.restored, discard }}>
        <SettlingContext value={!ready}>{children}</SettlingContext>
      </FormContext>
    </form>
  );
}

/** Safari ends the composition before it sends the key, which then only its key code tells apart. */
export function isComposing(event: { isComposing: boolean; keyCode: number }): boolean {
  return event.isComposing || event.keyCode === 229;
}

function handleEnter(event: KeyboardEvent<HTMLFormElement>): void {
  // React passes a dialog's keys up to the form that opened it, which must not be sent along with the dialog.
  if (event.key !== "Enter" || !event.currentTarget.contains(event.target as Node)) return;
  // Enter opens a list, except in an edit in place. A dialog would be sent with the list's first choice.
  const savesChoice = event.target instanceof HTMLSelectElement && event.currentTarget.hasAttribute("data-editing");
  const sends = event.metaKey || event.ctrlKey || savesChoice;
  if (isComposing(event.nativeEvent)) {
    if (event.target instanceof HTMLInputElement) event.preventDefault();
  } else if (event.repeat && (sends || !(event.target instanceof HTMLTextAreaElement))) {
    // A key that is held down must neither confirm the dialog that it opened, nor overrule a refusal.
    event.preventDefault();
  } else if (sends) {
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
  const { message, cards = [], theirs = [] } = use(FormContext);
  const { board } = useParams<{ board?: string }>();
  return (
    message && (
      <Notice tone="danger">
        <Message>{message}</Message> {board && <CardIdLinks board={board} ids={cards} />}
        <TheirTexts changed={theirs} />
      </Notice>
    )
  );
}

interface DraftNoticeProps {
  onDiscard?: () => void;
  /** Something besides the fields was put back, such as files. */
  kept?: boolean;
}

/** Says that the fields hold a draft, where they could be taken for what is saved. */
export function DraftNotice({ onDiscard, kept }: DraftNoticeProps): ReactNode {
  const { restored } = use(FormContext);
  return (
    (restored || kept) && (
      <div className="flex items-center justify-between gap-2 rounded-md bg-sunken py-1 ps-3 pe-1 text-muted">
        Your draft was kept.
        <DiscardButton look="quiet" onClick={onDiscard}>
          Discard draft
        </DiscardButton>
      </div>
    )
  );
}

/** The one way to throw typed text away. Escape, a click elsewhere and leaving the page all keep it. */
export function DiscardButton({ onClick, ...props }: ButtonProps): ReactNode {
  const { discard } = use(FormContext);
  return (
    <Button
      onClick={(event) => {
        discard();
        onClick?.(event);
      }}
      {...props}
    />
  );
}

export function SubmitButton(props: ButtonProps): ReactNode {
  return <Button type="submit" look="primary" busy={use(FormContext).busy} {...props} />;
}
