import type { ReactNode } from "react";
import { StatusIcon } from "@/components/ui/status";
import type { CardFace } from "@/lib/model/views/card";

/** Every card that a dialog will change, and what each is held for. */
export function CardNames({ cards }: { cards: CardFace[] }): ReactNode {
  return (
    <ul
      aria-label="The cards"
      tabIndex={cards.length > 4 ? 0 : undefined}
      className="max-h-48 overflow-y-auto rounded-md bg-sunken px-3 py-1"
    >
      {cards.map(({ id, title, status, hold }) => (
        <li key={id} className="grid grid-cols-[auto_1fr_auto] items-center gap-x-2 py-1">
          <StatusIcon status={status} />
          <bdi className="truncate">{title}</bdi>
          <span className="font-mono text-[11px] text-muted">{id}</span>
          {hold?.reason && <bdi className="wrap-anywhere col-span-2 col-start-2 text-muted text-xs">{hold.reason}</bdi>}
        </li>
      ))}
    </ul>
  );
}
