import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { NewCard } from "@/components/new-card/new-card";

export const metadata: Metadata = { title: "New card" };

export default async function NewCardPage({ params }: { params: Promise<{ board: string }> }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const board = await load("boards.show", await params);
  await load("gates.list", {});
  return (
    <Seeded seed={seed}>
      <NewCard board={board} />
    </Seeded>
  );
}
