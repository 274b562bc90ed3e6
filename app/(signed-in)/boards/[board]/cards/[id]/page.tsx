import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { CardDetail } from "@/components/card/card-detail";
import { logTail, runToShow } from "@/components/data/queries";
import { Seeded } from "@/components/data/seeded";

interface Props {
  params: Promise<{ board: string; id: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).id };
}

export default async function CardPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { load, seed } = await visit();
  const { board, id } = await params;
  const askedRun = Number(single((await searchParams).run)) || undefined;
  const run = runToShow((await load("cards.show", { board, id })).runs, askedRun);
  await load("proposals.list", { id });
  await load("subscriptions.list", { id });
  if (run?.host) await load("runs.log", logTail(run.id));
  return (
    <Seeded seed={seed}>
      <CardDetail board={board} id={id} askedRun={askedRun} />
    </Seeded>
  );
}
