import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Board } from "@/components/board/board";
import { Seeded } from "@/components/data/seeded";
import { can } from "@/lib/model/access";
import { parseView, snapshotInput } from "@/lib/model/board-view";

interface Props {
  params: Promise<{ board: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).board };
}

export default async function BoardPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { actor, load, seed } = await visit();
  const slug = (await params).board.toLowerCase();
  const query = await searchParams;
  await load("boards.snapshot", snapshotInput(slug, parseView({ get: (key) => single(query[key]) ?? null })));
  if (can(actor, "account")) await load("views.list", { board: slug });
  return (
    <Seeded seed={seed}>
      <Board slug={slug} />
    </Seeded>
  );
}
