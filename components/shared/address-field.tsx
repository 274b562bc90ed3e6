"use client";

import { type ReactNode, useRef } from "react";
import { useOperation } from "@/components/data/operations";
import { TextField } from "@/components/ui/fields";
import { clip } from "@/lib/model/format";

interface AddressFieldProps {
  name: string;
  label: string;
  defaultValue?: string | readonly string[];
  /** Takes one address, where the default is several. */
  single?: boolean;
  withoutInbox?: boolean;
}

const CHATS_OFFERED = 5;

const BOT_HINTS: Record<string, string> = {
  slack: "a channel’s id after slack:",
  telegram: "a chat’s id after telegram:",
};

/** Addresses as text, with a button for each target that the viewer may use. Read it with `values.words(name)`. */
export function AddressField({ name, label, defaultValue = [], single, withoutInbox }: AddressFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const targets = useOperation("targets.list", {}).data?.map(({ address }) => address) ?? [];
  const chats = useOperation("conversations.list", { mine: true, limit: CHATS_OFFERED }).data ?? [];
  const titles = new Map(withoutInbox ? [] : chats.map(({ id, title }) => [`conversation:${id}`, clip(title, 30)]));
  const choices = withoutInbox ? targets : ["inbox", ...targets, ...titles.keys()];
  const bots = targets.flatMap((address) => BOT_HINTS[address] ?? []);
  const hints = [!single && "Separate several with commas.", bots.length > 0 && `Type ${bots.join(" or ")}`];

  function pick(choice: string): void {
    const control = input.current;
    if (!control) return;
    const address = BOT_HINTS[choice] ? `${choice}:` : choice;
    const others = single ? [] : control.value.split(/[\s,]+/).filter((word) => word && word !== address);
    // Through the prototype's setter, or React would take the event for no change.
    Reflect.set(HTMLInputElement.prototype, "value", [...others, address].join(", "), control);
    control.dispatchEvent(new Event("input", { bubbles: true }));
    control.focus();
  }

  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <TextField
        ref={input}
        name={name}
        label={label}
        hint={hints.filter(Boolean).join(" ")}
        defaultValue={[defaultValue].flat().join(", ")}
        required={single}
        autoCapitalize="none"
        spellCheck={false}
      />
      <div className="flex flex-wrap gap-1.5">
        {choices.map((choice) => (
          <button
            key={choice}
            type="button"
            aria-label={`Use ${choice}${titles.has(choice) ? `, ${titles.get(choice)}` : ""}`}
            onClick={() => pick(choice)}
            className="min-h-6 rounded-full border px-2.5 text-muted text-xs hover:bg-sunken hover:text-ink"
          >
            <bdi>{titles.has(choice) ? `conversation: ${titles.get(choice)}` : choice}</bdi>
          </button>
        ))}
      </div>
    </div>
  );
}
