import { type RefObject, useEffect, useRef, useState } from "react";
import { newIdempotencyKey } from "@/components/data/api";
import { useDraft, useDraftPlace } from "@/components/data/drafts";
import type { Seen } from "@/lib/model/seen";
import { type Entries, fill, isKept, typedEarly, valuesOf } from "./form-controls";

/** As a clone's URL is often pasted, with a token or a password in it. */
const URL_WITH_CREDENTIALS = /^\s*(https?:\/\/[^/\s]*|\w+:\/\/[^/\s:]*:[^/\s]*)@/i;

interface Stored {
  /** Only the fields that were touched, so that a draft undoes nobody's change to the others. */
  entries: Entries;
  /** What was on screen when the typing began. */
  seen?: Seen;
  /** Of a request that got no answer, so that sending it again, even after a reload, cannot do the thing twice. */
  key?: string;
  /** Tells it from the drafts that other tabs have begun in the same form. */
  id?: string;
  /** Those drafts, newest first. The next comes back once this one is sent or discarded. */
  others?: Stored[];
}

export interface FormDraft {
  /** An earlier draft was put back. */
  restored: boolean;
  /** What the typed text is about: what was on screen when the typing began, or else is now. */
  seen(): Seen;
  /** What was on screen when the draft was put back. */
  resumed(): Seen | undefined;
  noteInput(target: unknown): void;
  /** Returns the request's idempotency key. */
  noteSent(): string;
  noteRefused(): void;
  /** Forgets what was sent. With `reset` it empties the form, except for what was typed while the request was away. */
  noteAccepted(reset: boolean): void;
  discard(): void;
}

/** What was on screen when a form's draft was begun, if it has one. */
export function useDraftSeen(name: string): Seen | undefined {
  return useDraft<Stored>(name)[0]?.seen;
}

/** Keeps what a person has entered in a form, together with what they saw as they began. */
export function useFormDraft(ref: RefObject<HTMLFormElement | null>, name: string | false, onScreen: Seen): FormDraft {
  const place = useDraftPlace<Stored>(name);
  const draft = useRef<Stored>({ entries: {} });
  const sent = useRef<Entries>({});
  const awaited = useRef(new Set<string>());
  const resumed = useRef<Seen>(undefined);
  const [restored, setRestored] = useState(false);

  function keep(next: Stored): void {
    const { id = newIdempotencyKey() } = draft.current;
    const isEmpty = Object.keys(next.entries).length === 0;
    draft.current = isEmpty ? next : { ...next, id };
    const stored = place.read();
    const others = (stored ? [stored, ...(stored.others ?? [])] : []).filter((one) => one.id !== id);
    const [newest, ...older] = (isEmpty ? others : [draft.current, ...others]).map(({ others: _, ...one }) => one);
    place.write(newest && { ...newest, others: older });
  }

  function note(form: HTMLFormElement, field: string): void {
    awaited.current.delete(field);
    const values = valuesOf(form, field);
    const entries = { ...draft.current.entries, [field]: values };
    const control = form.elements.namedItem(field);
    // A text that was typed and deleted again is no draft, and no longer ties the form to what was seen then.
    const isText = control instanceof HTMLTextAreaElement || control instanceof HTMLInputElement;
    if (isText && values[0] === "" && control.defaultValue === "") delete entries[field];
    if (control instanceof HTMLInputElement && URL_WITH_CREDENTIALS.test(control.value)) delete entries[field];
    const isEmpty = Object.keys(entries).length === 0;
    keep(isEmpty ? { entries } : { key: draft.current.key, entries, seen: draft.current.seen ?? onScreen });
  }

  function forget(): void {
    awaited.current.clear();
    resumed.current = undefined;
    keep({ entries: {} });
    setRestored(false);
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: a draft is put back once, when its form appears.
  useEffect(() => {
    const form = ref.current;
    if (!form) return;
    const early = typedEarly(form);
    draft.current = place.read() ?? { entries: {} };
    awaited.current = new Set(Object.keys(draft.current.entries));
    // What was typed before the page's scripts ran is newer than any draft.
    for (const field of early) note(form, field);
    if (awaited.current.size === 0) return;
    resumed.current = onScreen;
    setRestored(true);
    // A field may appear only once another is set, and a list's options once they have loaded.
    function restore(): void {
      for (const field of awaited.current) {
        if (form && fill(form, field, draft.current.entries[field] ?? [])) awaited.current.delete(field);
      }
      if (awaited.current.size === 0) watcher.disconnect();
    }
    const watcher = new MutationObserver(restore);
    watcher.observe(form, { childList: true, subtree: true });
    // React ignores the events of a form that it is still putting on the page.
    queueMicrotask(restore);
    return () => watcher.disconnect();
  }, [place]);

  return {
    restored,
    seen: () => draft.current.seen ?? onScreen,
    resumed: () => resumed.current,
    noteInput(target) {
      // React passes a dialog's events up to the form that opened it.
      if (isKept(target) && target.form && target.form === ref.current) note(target.form, target.name);
    },
    noteSent() {
      const key = draft.current.key ?? newIdempotencyKey();
      sent.current = draft.current.entries;
      keep({ ...draft.current, key });
      return key;
    },
    noteRefused: () => keep({ ...draft.current, key: undefined }),
    noteAccepted(reset) {
      const typed = Object.entries(draft.current.entries);
      forget();
      const form = ref.current;
      if (!reset || !form) return;
      form.reset();
      for (const [field, [now = ""]] of typed) {
        const [was = ""] = sent.current[field] ?? [];
        if (now !== was) fill(form, field, [now.startsWith(was) ? now.slice(was.length).trimStart() : now]);
      }
    },
    discard: forget,
  };
}
