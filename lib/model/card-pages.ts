import type { CardView } from "./views/card";

export const FIRST_PAGE_CARDS = 250;
const MOST_PAGE_CARDS = 1000;
const PAGE_CHARACTERS = 4_000_000;

interface Bounds {
  after?: string;
  limit?: number;
}

/** Walks a list of any length in flat memory: in large pages, to save round trips, or small ones if cards are long. */
export async function* cardPages(
  { after, limit: left = Number.POSITIVE_INFINITY }: Bounds,
  readPage: (bounds: Bounds) => Promise<CardView[]>,
): AsyncGenerator<CardView[]> {
  let limit = Math.min(left, FIRST_PAGE_CARDS);
  while (limit > 0) {
    const page = await readPage({ after, limit });
    if (page.length > 0) yield page;
    if (page.length < limit) return;
    const characters = page.reduce((sum, { body, result }) => sum + (body?.length ?? 0) + (result?.length ?? 0), 1);
    left -= limit;
    after = page.at(-1)?.id;
    limit = Math.min(left, MOST_PAGE_CARDS, Math.ceil((PAGE_CHARACTERS * page.length) / characters));
  }
}
