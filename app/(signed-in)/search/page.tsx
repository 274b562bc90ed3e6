import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Search } from "@/components/board/search/search";
import { Seeded } from "@/components/data/seeded";
import { QUERY_CHARACTERS } from "@/lib/model/views/search";

export const metadata: Metadata = { title: "Search" };

export default async function SearchPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const { q, board, after } = await searchParams;
  const query = (single(q) ?? "").trim().slice(0, QUERY_CHARACTERS);
  const asked = { query, board: single(board), after: single(after) };
  if (query) await load("cards.search", asked);
  return (
    <Seeded seed={seed}>
      <Search asked={asked} />
    </Seeded>
  );
}
