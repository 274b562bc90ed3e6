"use client";

import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { Empty } from "@/components/ui/layout";
import { Chat } from "./chat";
import { ConversationList } from "./list";
import { NewConversation } from "./new-conversation";

export function Conversations({ id, archived }: { id?: string; archived: boolean }): ReactNode {
  const conversations = useSeeded("conversations.list", { archived });
  return (
    <div className="flex min-h-0 flex-1">
      <ConversationList conversations={conversations} archived={archived} current={id} />
      {id ? (
        <Chat key={id} id={id} />
      ) : (
        <div className="flex flex-1 max-md:hidden">
          <Empty
            icon={MessagesSquare}
            title="Talk to a lane"
            actions={<NewConversation label="Start a conversation" look="primary" />}
          >
            A conversation keeps its context for as long as you need it. Give it a goal to work toward, a heartbeat to
            check in on, or a loop to repeat.
          </Empty>
        </div>
      )}
    </div>
  );
}
