import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { NewCard } from "@/components/card/new/new-card";
import { Seeded } from "@/components/data/seeded";
import { RequestForm } from "@/components/requests/request-form";
import { can } from "@/lib/model/access";

export const metadata: Metadata = { title: "New card" };

export default async function NewCardPage({ params }: { params: Promise<{ board: string }> }): Promise<ReactNode> {
  const { actor, load, seed } = await visit();
  const board = await load("boards.show", await params);
  await load("gates.list", {});
  await load("repos.list", {});
  await load("forms.list", { board: board.slug });
  return <Seeded seed={seed}>{can(actor, "route") ? <NewCard board={board} /> : <RequestForm board={board} />}</Seeded>;
}
