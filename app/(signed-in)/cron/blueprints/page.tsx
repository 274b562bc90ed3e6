import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Blueprints } from "@/components/automation/jobs/blueprints";
import { Seeded } from "@/components/data/seeded";

export const metadata: Metadata = { title: "Blueprints" };

export default async function BlueprintsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  await load("blueprints.list", {});
  return (
    <Seeded seed={seed}>
      <Blueprints picked={single((await searchParams).use)} />
    </Seeded>
  );
}
