import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { Board } from "@/components/board/board";
import { Seeded } from "@/components/data/seeded";

interface Props {
  params: Promise<{ board: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).board };
}

export default async function BoardPage({ params }: Props): Promise<ReactNode> {
  const { load, seed } = await visit();
  const slug = (await params).board.toLowerCase();
  await load("boards.snapshot", { board: slug });
  return (
    <Seeded seed={seed}>
      <Board slug={slug} />
    </Seeded>
  );
}
