import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Conversations } from "@/components/automation/conversations/conversations";
import { Seeded } from "@/components/data/seeded";

export const metadata: Metadata = { title: "Conversations" };

export default async function ConversationsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const archived = single((await searchParams).archived) !== undefined;
  await load("conversations.list", { archived });
  return (
    <Seeded seed={seed}>
      <Conversations archived={archived} />
    </Seeded>
  );
}
