import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { cardPath } from "@/lib/model/paths";

export interface CardAddress {
  board: string;
  id: string;
}

/** Not a context: a board has thousands of links, and none should render again when a card opens. */
let drawerBoard: string | null = null;

/** Has links to this board's cards open in the drawer, until the returned function is called. */
export function claimCardLinks(board: string): () => void {
  drawerBoard = board;
  return () => {
    drawerBoard = null;
  };
}

export function cardIdIn(pathname: string): string | undefined {
  return /^\/boards\/[^/]+\/cards\/([^/]+)$/.exec(pathname)?.[1];
}

/** False if this page has no drawer for the card. */
function openInDrawer(card: CardAddress): boolean {
  if (card.board !== drawerBoard) return false;
  // The query holds the filters of the board behind.
  const url = cardPath(card) + location.search;
  // One entry however many cards are read, so that Back always leads to the board.
  if (cardIdIn(location.pathname)) history.replaceState(null, "", url);
  else history.pushState(null, "", url);
  return true;
}

type Props = Omit<ComponentProps<typeof Link>, "href"> & { card: CardAddress };

/** A link to a card's page. On its board, a plain click opens the drawer instead. */
export function CardLink({ card, onClick, ...props }: Props): ReactNode {
  const open = (event: MouseEvent<HTMLAnchorElement>): void => {
    onClick?.(event);
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!event.defaultPrevented && !modified && openInDrawer(card)) event.preventDefault();
  };
  return <Link href={cardPath(card)} data-card-link={card.id} onClick={open} {...props} />;
}
