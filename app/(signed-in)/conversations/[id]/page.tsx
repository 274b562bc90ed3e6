import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { messagesInput } from "@/components/automation/conversations/address";
import { Conversations } from "@/components/automation/conversations/conversations";
import { Seeded } from "@/components/data/seeded";
import { patchesOfConversation } from "@/components/learning/patches/queries";

export const metadata: Metadata = { title: "Conversation" };

export default async function ConversationPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const { id } = await params;
  const { archived } = await load("conversations.show", { conversation: id });
  await load("conversations.messages", messagesInput(id));
  await load("patches.list", patchesOfConversation(id));
  await load("conversations.list", { archived });
  return (
    <Seeded seed={seed}>
      <Conversations id={id} archived={archived} />
    </Seeded>
  );
}
