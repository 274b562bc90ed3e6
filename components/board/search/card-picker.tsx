import { type ReactNode, useState } from "react";
import { Rows } from "@/components/ui/layout";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import { Steady } from "@/components/ui/steady";
import type { CardBrief } from "@/lib/model/views/card";
import { QUERY_CHARACTERS } from "@/lib/model/views/search";
import { useTypedSearch } from "./use-search";

type Choice = Pick<CardBrief, "id" | "title" | "status">;

const SHOWN = 8;

interface CardPickerProps {
  board: string;
  label: string;
  /** Offered until something is typed. */
  suggestions: Choice[];
  fits(card: Choice): boolean;
  onPick(id: string): void;
}

export function CardPicker({ board, label, suggestions, fits, onPick }: CardPickerProps): ReactNode {
  const [text, setText] = useState("");
  const { hits, behind, error } = useTypedSearch(text, { board, limit: 50 });
  const choices = (text.trim() ? hits : suggestions).filter(fits).slice(0, SHOWN);
  const nothing = text.trim() ? "No card that fits matches." : "Type to find a card.";
  return (
    <div className="flex flex-col gap-2">
      <label className="flex flex-col gap-1 font-medium">
        {label}
        <input
          type="search"
          dir="auto"
          className="control font-normal"
          placeholder="Words, or a card’s id"
          maxLength={QUERY_CHARACTERS}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </label>
      {choices.length === 0 ? (
        <p role="status" className="text-muted">
          {error?.message ?? (behind ? "Searching…" : nothing)}
        </p>
      ) : (
        <Rows>
          {choices.map(({ id, title, status }) => (
            <Steady key={id} identity={undefined}>
              <li>
                <button
                  type="button"
                  className="flex min-h-9 w-full items-center gap-2 px-3 -outline-offset-2 hover:bg-hover"
                  onClick={() => onPick(id)}
                >
                  <StatusIcon status={status} />
                  <bdi className="me-auto truncate">{title}</bdi>
                  <span className="shrink-0 text-muted text-xs">
                    {STATUS_LOOKS[status].label} · {id}
                  </span>
                </button>
              </li>
            </Steady>
          ))}
        </Rows>
      )}
    </div>
  );
}
