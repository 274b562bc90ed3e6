import { type RefObject, useEffect, useRef, useState } from "react";
import { newIdempotencyKey } from "@/components/data/api";
import { useMe } from "@/components/data/session";
import type { Output } from "@/lib/api/operations/types";

export type Sent = Output<"uploads.add">;

interface Stored {
  entries: [name: string, value: string][];
  files: Sent[];
  /** New with each edit, so that the same draft sent twice, even across a reload, is one request. */
  key: string;
}

export interface Draft {
  form: RefObject<HTMLFormElement | null>;
  /** An earlier draft was put back. */
  restored: boolean;
  save(files?: Sent[]): void;
  key(): string | undefined;
  clear(): void;
}

/** Keeps what an uncontrolled form holds in this browser, for this person. */
export function useDraft(name: string, onRestore?: (form: HTMLFormElement, files: Sent[]) => void): Draft {
  const place = `muster:draft:${useMe().name}:${name}`;
  const form = useRef<HTMLFormElement>(null);
  const current = useRef<Stored | null>(null);
  const [restored, setRestored] = useState(false);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a draft is put back once, when its form appears.
  useEffect(() => {
    if (!form.current) return;
    const stored = load(place);
    // What was typed before the page's scripts ran is newer than any draft.
    const typed = [...form.current.querySelectorAll<HTMLInputElement>("textarea, input:not([type=checkbox])")].some(
      (control) => control.value !== control.defaultValue,
    );
    if (stored && !typed) {
      current.current = stored;
      fill(form.current, stored.entries);
      setRestored(stored.entries.length + stored.files.length > 0);
    }
    onRestore?.(form.current, current.current?.files ?? []);
  }, [place]);

  return {
    form,
    restored,
    key: () => current.current?.key,
    save(files = current.current?.files ?? []) {
      if (!form.current) return;
      const entries = [...new FormData(form.current)].filter(
        (entry): entry is [string, string] => typeof entry[1] === "string" && entry[1] !== "",
      );
      current.current = { entries, files, key: newIdempotencyKey() };
      store(place, entries.length + files.length > 0 ? current.current : null);
    },
    clear() {
      current.current = null;
      store(place, null);
      setRestored(false);
    },
  };
}

function fill(form: HTMLFormElement, entries: Stored["entries"]): void {
  for (const control of form.querySelectorAll<HTMLInputElement>("input[name], textarea[name], select[name]")) {
    const values = entries.filter(([name]) => name === control.name).map(([, value]) => value);
    if (values.length === 0 || (control.type !== "checkbox" && control.value === values[0])) continue;
    if (control.type === "checkbox") control.checked = values.includes(control.value);
    else control.value = values[0] ?? "";
    // Nothing that will be sent stays folded away.
    control.closest("details")?.setAttribute("open", "");
  }
}

function load(place: string): Stored | null {
  try {
    const stored: Stored | null = JSON.parse(localStorage.getItem(place) ?? "null");
    return Array.isArray(stored?.entries) && Array.isArray(stored.files) ? stored : null;
  } catch {
    return null;
  }
}

function store(place: string, draft: Stored | null): void {
  try {
    if (draft) localStorage.setItem(place, JSON.stringify(draft));
    else localStorage.removeItem(place);
  } catch {
    // Storage that is full or switched off costs the draft, not the form.
  }
}
