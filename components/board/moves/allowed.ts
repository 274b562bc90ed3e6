import { keepPreviousData, type QueryClient, useQuery } from "@tanstack/react-query";
import { read } from "@/components/data/api";
import type { Output } from "@/lib/api/operations/types";
import type { CardFace } from "@/lib/model/views/card";

export type Allowed = Output<"boards.moves">[number];

/**
 * The server tries every guard on each card, and is asked again whenever one of them changes, so a large selection would
 * stall it. The move itself checks the rest of the cards.
 */
const MOST_ASKED = 25;
const PATIENCE_MS = 1000;

interface AllowedQuery {
  queryKey: unknown[];
  queryFn(): Promise<Allowed[]>;
  gcTime: number;
}

/** Only cards that are lifted or selected are asked about, so an open board costs the server nothing more. */
function queryOf(cards: CardFace[]): AllowedQuery {
  const input = { board: cards[0]?.board ?? "", ids: cards.slice(0, MOST_ASKED).map((card) => card.id) };
  return { queryKey: ["boards.moves", input], queryFn: () => read("boards.moves", input), gcTime: 0 };
}

/** What the viewer may do to these cards, once the server has said. */
export function useAllowed(cards: CardFace[]): Allowed[] | undefined {
  return useQuery({ ...queryOf(cards), enabled: cards.length > 0, placeholderData: keepPreviousData }).data;
}

/** A quick drop can come before the answer that the lift asked for. */
export function knownAllowed(cache: QueryClient, cards: CardFace[]): Allowed[] | undefined {
  return cache.getQueryData(queryOf(cards).queryKey);
}

/** The answer only picks the dialog, and the move checks it all again, so a slow one is not waited for. */
export function awaitAllowed(cache: QueryClient, cards: CardFace[]): Promise<Allowed[] | undefined> {
  const impatience = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  return Promise.race([cache.fetchQuery(queryOf(cards)).catch(() => undefined), impatience]);
}
