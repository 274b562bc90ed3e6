import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { Inbox } from "@/components/review/inbox/inbox";

export const metadata: Metadata = { title: "Inbox" };

export default async function InboxPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const page = { after: Number(single((await searchParams).after)) || undefined, limit: 100 };
  const first = (await load("attention.list", page)).items[0]?.task_id;
  if (first) await load("cards.show", { id: first });
  return (
    <Seeded seed={seed}>
      <Inbox page={page} />
    </Seeded>
  );
}
