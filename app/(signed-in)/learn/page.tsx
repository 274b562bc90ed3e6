import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { Docs } from "@/components/learning/doc-watch/docs";

export const metadata: Metadata = { title: "Learn" };

export default async function LearnPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const asked = Number(single((await searchParams).site));
  const site = (await load("docs.sites", {})).find(({ id }) => id === asked)?.id;
  const [first] = (await load("docs.held", { site })).items;
  if (first) await load("docs.diff", { card: first.id });
  return (
    <Seeded seed={seed}>
      <Docs key={site} site={site} />
    </Seeded>
  );
}
