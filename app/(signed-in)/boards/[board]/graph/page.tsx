import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { BoardGraph } from "@/components/board/graph/board-graph";
import { Seeded } from "@/components/data/seeded";

export const metadata: Metadata = { title: "Dependency graph" };

interface Props {
  params: Promise<{ board: string }>;
  searchParams: SearchParams;
}

export default async function GraphPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { load, seed } = await visit();
  const asked = { board: (await params).board.toLowerCase(), card: single((await searchParams).card) };
  await load("boards.graph", asked);
  return (
    <Seeded seed={seed}>
      <BoardGraph key={asked.card} asked={asked} />
    </Seeded>
  );
}
