import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { useInteractive } from "@/components/ui/button";
import { Form, FormError, isComposing, type Submit, SubmitButton } from "@/components/ui/form";
import { fill } from "@/components/ui/form-controls";
import { meantBy } from "@/lib/model/conversation-facts";
import type { ConversationView } from "@/lib/model/views/conversations";
import { StopButton } from "./controls";
import { completionOf, hintsFor } from "./hints";

export const composerDraft = (id: string): string => `message:${id}`;

export function Composer({ conversation, onSent }: { conversation: ConversationView; onSent: () => void }): ReactNode {
  const perform = usePerform();
  const interactive = useInteractive();
  const box = useRef<HTMLTextAreaElement>(null);
  // The box owns its text, so that the form can put a draft back. This copy is for the hints.
  const [text, setText] = useState("");
  const { id, goal, heartbeat, loop, turn_id, question } = conversation;
  const answered = useRef<number>(undefined);
  const hints = hintsFor(text);
  // The form takes one message at a time, so an Enter that comes while one is on its way is kept for afterwards.
  const sending = useRef<{ again: boolean } | null>(null);

  useEffect(() => {
    // On a phone the keyboard would cover what one came to read.
    if (interactive && matchMedia("(pointer: fine)").matches) box.current?.focus();
  }, [interactive]);

  const submit: Submit = async (values, key) => {
    const typed = values.text("text");
    if (typed.trim() === "") return;
    const shown = { ...conversation, ...values.seen };
    // The question that one's own last message answered may still have been on screen when this one was begun.
    if (shown.question?.id === answered.current) shown.question = null;
    const seen = meantBy(typed, shown);
    const attempt = { again: false };
    sending.current = attempt;
    await perform("conversations.send", { conversation: id, text: typed, seen }, key).finally(() => {
      sending.current = null;
    });
    if (seen.question) answered.current = shown.question?.id;
    // The form is busy until it has taken the sent text out of the box, which it does as soon as this returns.
    if (attempt.again) setTimeout(() => box.current?.form?.requestSubmit());
    onSent();
  };
  const complete = (usage: string): void => {
    if (box.current?.form) fill(box.current.form, "text", [completionOf(usage)]);
    box.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.shiftKey || isComposing(event.nativeEvent)) return;
    if (event.key === "Enter") {
      event.preventDefault();
      event.stopPropagation();
      if (sending.current) sending.current.again = true;
      else event.currentTarget.form?.requestSubmit();
    } else if (event.key === "Tab" && hints[0] && !text.includes(" ")) {
      event.preventDefault();
      complete(hints[0].usage);
    }
  };

  return (
    <Form
      submit={submit}
      after="reset"
      draft={composerDraft(id)}
      seen={{ goal, heartbeat, loop, turn_id, question }}
      onReset={() => setText("")}
      className="flex flex-col gap-2"
    >
      {hints.length > 0 && (
        <ul aria-label="Commands" className="panel max-h-[30dvh] overflow-y-auto p-1">
          {hints.map(({ usage, does }) => (
            <li key={usage}>
              <button
                type="button"
                className="flex w-full flex-wrap items-baseline gap-x-3 rounded px-2 py-1 text-start text-xs/5 -outline-offset-2 hover:bg-hover"
                onClick={() => complete(usage)}
              >
                <code>{usage}</code> <span className="text-muted">{does}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      <FormError />
      <div className="flex items-end gap-1.5 rounded-lg border border-edge p-1.5 has-[textarea:focus]:border-accent has-[textarea:focus]:ring-1 has-[textarea:focus]:ring-accent">
        <textarea
          ref={box}
          name="text"
          dir="auto"
          rows={Math.min(8, text.split("\n").length)}
          aria-label="Message"
          placeholder="Write, or type / for commands"
          enterKeyHint="send"
          disabled={!interactive}
          className="field-sizing-content max-h-[30dvh] min-w-0 flex-1 resize-none px-1.5 py-1.5 text-base outline-none placeholder:text-muted md:py-1 md:text-sm"
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <StopButton conversation={conversation} />
        <SubmitButton aria-label="Send" title="Enter sends, and Shift+Enter breaks a line">
          <ArrowUp />
        </SubmitButton>
      </div>
    </Form>
  );
}
