import type { ReactNode } from "react";
import { CardLink } from "@/components/shared/card-link";
import { Assignee, Priority, StateLine } from "@/components/shared/face";
import { Mark } from "@/components/shared/mark";
import { Age } from "@/components/ui/age";
import { Badge } from "@/components/ui/notice";
import type { CardFace } from "@/lib/model/views/card";

/** A card as one line of the list, or two on a phone. */
export function ListRow({ card }: { card: CardFace }): ReactNode {
  return (
    <CardLink
      card={card}
      className="flex min-h-9 items-center gap-x-3 rounded-md ps-7 pe-10 text-muted text-xs -outline-offset-2 hover:bg-hover/60 max-md:flex-wrap max-md:py-1.5"
    >
      <span className="flex shrink-0 max-md:empty:hidden md:w-8">
        <Priority of={card} />
      </span>
      <span className="shrink-0 font-mono text-[11px]">{card.id}</span>
      <span className="flex min-w-0 items-center gap-2 max-md:order-first max-md:w-full md:flex-1">
        <h3 dir="auto" className="truncate font-medium text-ink text-sm">
          {card.title}
        </h3>
        <Mark mark={card.mark} />
        {card.tenant && (
          <bdi className="flex max-w-32 shrink-0 overflow-hidden max-md:hidden">
            <Badge tone="neutral">{card.tenant}</Badge>
          </bdi>
        )}
      </span>
      <span className="w-1/4 shrink-0 max-lg:hidden">
        <StateLine card={card} />
      </span>
      <span className="flex min-w-0 max-md:flex-1 md:w-28">
        <Assignee of={card} />
      </span>
      <span className="w-8 shrink-0 text-end">
        <Age of={card.status_since} bare />
      </span>
    </CardLink>
  );
}
