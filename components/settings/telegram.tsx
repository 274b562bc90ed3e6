import { type ReactNode, useState } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { LiveRows } from "@/components/shared/live-rows";
import { Row } from "@/components/shared/settings-row";
import { Age } from "@/components/ui/age";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { Secret } from "@/components/ui/secret";
import type { TelegramChatView } from "@/lib/model/views/telegram";

export function Telegram({ person }: { person: string }): ReactNode {
  const query = useOperation("telegram.list", { person });
  const perform = usePerform();
  const [made, setMade] = useState<{ code: string; pairings: string }>();
  const { available, chats } = query.data ?? {};
  // The code is put away once the list changes, as it does when the code is used.
  const pairings = chats?.map((chat) => `${chat.chat_id}@${chat.paired_at}`).join() ?? "";
  if (made && made.pairings !== pairings) setMade(undefined);
  const pair = async (): Promise<void> => setMade({ code: (await perform("telegram.pair", {})).code, pairings });
  return (
    <Section title="Telegram" actions={available && <ActionButton action={pair}>Pair a chat</ActionButton>}>
      {made && (
        <Notice tone="ok">
          <Secret label="Send this to the bot in a private chat, within ten minutes" value={`/pair ${made.code}`} />
        </Notice>
      )}
      {!chats && <Pending query={query} />}
      {chats?.length === 0 && !made && (
        <Notice>
          {available
            ? "No paired chats. Pair one to talk to an agent, and to answer a card's question, from Telegram."
            : "No Telegram bot is set up. An admin adds one under Notifications."}
        </Notice>
      )}
      <LiveRows of={chats} keyOf={({ chat_id }) => chat_id}>
        {(chat) => <ChatRow chat={chat} />}
      </LiveRows>
    </Section>
  );
}

function ChatRow({ chat }: { chat: TelegramChatView }): ReactNode {
  const perform = usePerform();
  const detail = (
    <>
      Paired <Age of={chat.paired_at} /> · {chat.address}
    </>
  );
  return (
    <Row name={chat.label} detail={detail}>
      <FormButton
        button={{ look: "quiet", children: "Unpair" }}
        title="Unpair this chat"
        description="It can no longer act as you, and nothing more is sent there. Goals, heartbeats and loops that were set there pause."
        verb="Unpair"
        draft={false}
        danger
        submit={() => perform("telegram.unpair", { chat_id: chat.chat_id })}
      />
    </Row>
  );
}
