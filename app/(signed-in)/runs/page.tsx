import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { RunHistory } from "@/components/run/run-history";
import type { Input } from "@/lib/operations";

export const metadata: Metadata = { title: "Runs" };

export default async function RunsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const { board, lane, outcome, before } = await searchParams;
  const filter = {
    board: single(board),
    lane: single(lane),
    outcome: single(outcome) as Input<"runs.list">["outcome"],
    before: Number(single(before)) || undefined,
    limit: 50,
  };
  await load("runs.list", filter);
  return (
    <Seeded seed={seed}>
      <RunHistory filter={filter} />
    </Seeded>
  );
}
