import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { RUN_PARAMS, runsInput } from "@/components/run/run-filter";
import { RunHistory } from "@/components/run/run-history";

export const metadata: Metadata = { title: "Runs" };

export default async function RunsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const params = await searchParams;
  const filter = Object.fromEntries(RUN_PARAMS.map((name) => [name, single(params[name])]));
  await load("runs.list", runsInput(filter));
  return (
    <Seeded seed={seed}>
      <RunHistory filter={filter} />
    </Seeded>
  );
}
