import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { useHasDraft } from "@/components/data/drafts";
import { usePerform } from "@/components/data/operations";
import { useFleet } from "@/components/data/session";
import { TextArea } from "@/components/ui/fields";
import { Form, FormError, isComposing, SubmitButton } from "@/components/ui/form";

const TYPED_MENTION = /(?:^|[\s(])@([^\s@]*)$/;
const MAX_OFFERED = 6;

export function CommentBox({ id, offered }: { id: string; offered: boolean }): ReactNode {
  const perform = usePerform();
  const draft = `comment:${id}`;
  const hasDraft = useHasDraft(draft);
  const { people } = useFleet();
  const box = useRef<HTMLTextAreaElement>(null);
  const list = useId();
  // What follows the @ before the caret, if there is one.
  const [typed, setTyped] = useState<string>();
  const [place, setPlace] = useState(0);
  const fits = (name: string): boolean => typed !== undefined && name.toLowerCase().startsWith(typed.toLowerCase());
  const names = people.filter(fits).slice(0, MAX_OFFERED);
  const active = names[place];

  const look = ({ currentTarget: { value, selectionStart } }: { currentTarget: HTMLTextAreaElement }): void => {
    // A draft that is put back makes these events too.
    if (document.activeElement !== box.current) return;
    const now = TYPED_MENTION.exec(value.slice(Math.max(0, selectionStart - 100), selectionStart))?.[1];
    if (now !== typed) setPlace(0);
    setTyped(now);
  };
  const pick = (name: string): void => {
    const caret = box.current?.selectionStart ?? 0;
    box.current?.setRangeText(`${name} `, caret - (typed?.length ?? 0), caret, "end");
    box.current?.dispatchEvent(new Event("input", { bubbles: true }));
    setTyped(undefined);
  };
  const steer = (event: KeyboardEvent): void => {
    if (!active || isComposing(event.nativeEvent) || event.metaKey || event.ctrlKey || event.shiftKey) return;
    if (event.key === "ArrowDown") setPlace((place + 1) % names.length);
    else if (event.key === "ArrowUp") setPlace((place + names.length - 1) % names.length);
    else if (event.key === "Enter" || event.key === "Tab") pick(active);
    else if (event.key === "Escape") setTyped(undefined);
    else return;
    event.preventDefault();
  };

  if (!offered && !hasDraft) return null;
  return (
    <Form
      draft={draft}
      after="reset"
      className="relative mt-3 flex flex-col gap-2"
      onReset={() => setTyped(undefined)}
      submit={(values, key) => perform("cards.comment", { id, body: values.text("body"), seen: {} }, key)}
    >
      {active && (
        <div
          id={list}
          role="listbox"
          aria-label="People"
          className="panel absolute bottom-full z-10 mb-1 w-56 p-1 shadow-lg"
        >
          {names.map((name, index) => (
            <div
              key={name}
              id={`${list}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={name === active}
              className="cursor-pointer truncate rounded px-2 py-2 hover:bg-sunken aria-selected:bg-hover md:py-1"
              onMouseDown={(event) => {
                // The caret stays in the box.
                event.preventDefault();
                pick(name);
              }}
            >
              <bdi>{name}</bdi>
            </div>
          ))}
        </div>
      )}
      <TextArea
        ref={box}
        name="body"
        markdown
        label="Comment"
        hideLabel
        rows={3}
        placeholder="Leave a comment. Whoever works on the card reads it. Type @ to mention a person."
        required
        data-card-key="m"
        aria-autocomplete="list"
        aria-controls={active && list}
        aria-activedescendant={active && `${list}-${place}`}
        onInput={look}
        onSelect={look}
        onKeyDown={steer}
        onBlur={() => setTyped(undefined)}
      />
      <FormError />
      <SubmitButton look="plain" className="self-end">
        Comment
      </SubmitButton>
    </Form>
  );
}
