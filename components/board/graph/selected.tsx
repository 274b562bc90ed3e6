import { Link2, Unlink, X } from "lucide-react";
import type { ReactNode } from "react";
import { useLiveFace } from "@/components/data/live/activity";
import { usePerform } from "@/components/data/operations";
import { useWhy } from "@/components/data/session";
import type { GraphLink } from "@/components/shared/graph/model";
import { ActionButton, Button } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { Steady } from "@/components/ui/steady";
import type { Output } from "@/lib/api/operations/types";
import { plural } from "@/lib/model/format";
import { cardPath, graphPath } from "@/lib/model/paths";
import type { CardFace } from "@/lib/model/views/card";

interface SelectedProps {
  card: CardFace;
  graph: Output<"boards.graph">;
  holders: CardFace[];
  mayUnlink: boolean;
  onSelect(id?: string): void;
  onLink?(): void;
}

/** What the graph shows about the selected card, in words. */
export function Selected({ card, graph, holders, mayUnlink, onSelect, onLink }: SelectedProps): ReactNode {
  const why = useWhy(useLiveFace(card));
  const gates = (id: string): GraphLink[] => graph.links.filter(({ child, kind }) => child === id && kind === "gates");
  const partial = [card, ...holders].some(({ id, waiting_on }) => (waiting_on?.count ?? 0) > gates(id).length);
  const own = graph.links.filter(({ parent, child }) => parent === card.id || child === card.id);
  const rows = (links: GraphLink[]): ReactNode[] =>
    links.flatMap((link) => {
      const other = graph.cards.find(({ id }) => id === (link.parent === card.id ? link.child : link.parent));
      return other ? [row(other, link)] : [];
    });
  const row = (other: CardFace, link?: GraphLink): ReactNode => (
    <Steady key={other.id} identity={link && `${link.parent} ${link.child}`}>
      <Row card={other} link={mayUnlink ? link : undefined} onSelect={onSelect} />
    </Steady>
  );
  const directLink = (holder: CardFace): GraphLink | undefined =>
    gates(card.id).find(({ parent }) => parent === holder.id);
  const lists = {
    "Held back by": holders.map((holder) => row(holder, directLink(holder))),
    "Holds up": rows(own.filter(({ parent, kind }) => kind === "gates" && parent === card.id)),
    "Related to": rows(own.filter(({ kind }) => kind === "related")),
  };
  return (
    <aside
      aria-label="Selected card"
      className="wrap-anywhere flex shrink-0 flex-col gap-3 overflow-y-auto bg-surface p-4 max-md:max-h-[45%] max-md:border-t md:w-80 md:border-s"
    >
      <header className="flex items-start gap-2">
        <h2 dir="auto" className="line-clamp-4 min-w-0 flex-1 font-semibold text-base">
          <Link href={cardPath(card)} className="hover:underline">
            {card.title}
          </Link>
        </h2>
        <Button look="quiet" aria-label="Clear the selection" onClick={() => onSelect()}>
          <X />
        </Button>
      </header>
      <div role="status" className="flex flex-col gap-1">
        <StatusLabel status={card.status} />
        <p>
          {holders.length === 0 && !partial
            ? "No other card holds this one back."
            : `${partial ? "More than " : ""}${plural(holders.length, "card")} must be done before this one can go on.`}
        </p>
        <p className="text-muted">{why.reason}</p>
      </div>
      <div className="flex flex-wrap gap-2">
        {onLink && (
          <Button aria-haspopup="dialog" aria-keyshortcuts="L" onClick={onLink}>
            <Link2 /> Link…
          </Button>
        )}
        {graph.omitted > 0 && (
          <Link href={graphPath(card.board, card.id)} className={buttonClass()}>
            Centre on this card
          </Link>
        )}
      </div>
      {Object.entries(lists).map(
        ([title, items]) =>
          items.length > 0 && (
            <Section key={title} title={title}>
              <ul className="flex flex-col gap-2">{items}</ul>
            </Section>
          ),
      )}
    </aside>
  );
}

function Row({ card, link, onSelect }: { card: CardFace; link?: GraphLink; onSelect(id: string): void }): ReactNode {
  const perform = usePerform();
  const why = useWhy(useLiveFace(card));
  return (
    <li className="grid grid-cols-[auto_1fr_auto] items-center gap-x-2">
      <StatusIcon status={card.status} />
      <button type="button" className="min-h-6 truncate text-start hover:underline" onClick={() => onSelect(card.id)}>
        <bdi>{card.title}</bdi>
      </button>
      {link && (
        <ActionButton
          look="quiet"
          title="Unlink"
          aria-label={`Unlink ${card.title}`}
          action={() => perform("cards.unlink", { id: link.child, parent: link.parent })}
        >
          <Unlink />
        </ActionButton>
      )}
      <p className="col-span-2 col-start-2 line-clamp-2 text-muted text-xs">{why.reason}</p>
    </li>
  );
}
