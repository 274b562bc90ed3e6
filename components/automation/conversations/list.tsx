import clsx from "clsx";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Link } from "@/components/ui/link";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { conversationPath, REPEATERS } from "@/lib/model/conversations";
import type { ConversationView } from "@/lib/model/views/conversations";
import { listPath } from "./address";
import { NewConversation } from "./new-conversation";
import { REPEATER_LOOKS, State } from "./state";

interface ListProps {
  conversations: ConversationView[];
  archived: boolean;
  current?: string;
}

export function ConversationList({ conversations, archived, current }: ListProps): ReactNode {
  const { props, rows } = useSteadyList(conversations, ({ id }) => id);
  const Heading = current ? "h2" : "h1";
  return (
    <nav
      aria-label="Conversations"
      className={clsx(
        "flex min-w-0 flex-col max-md:flex-1 md:w-64 md:shrink-0 md:border-e",
        current && "max-md:hidden",
      )}
    >
      <header className="flex h-13 shrink-0 items-center justify-between gap-2 border-b px-3.5">
        <Heading className="font-semibold">{archived ? "Archived" : "Conversations"}</Heading>
        <NewConversation label="New" />
      </header>
      <ul {...props} className="relative flex flex-1 flex-col gap-0.5 overflow-y-auto p-1.5">
        {rows.map(({ key, entry, gone }) => (
          <Steady key={key} identity={undefined} gone={gone}>
            <Row conversation={entry} open={entry.id === current} />
          </Steady>
        ))}
        {rows.length === 0 && <li className="p-2 text-muted">None yet.</li>}
      </ul>
      <Link href={listPath(!archived)} className="border-t px-3.5 py-2.5 text-muted text-xs hover:text-ink">
        {archived ? "Show current" : "Show archived"}
      </Link>
    </nav>
  );
}

function Row({ conversation, open }: { conversation: ConversationView; open: boolean }): ReactNode {
  const { id, title, lane, owner, mine, state, updated_at } = conversation;
  const active = REPEATERS.filter((name) => conversation[name]?.status === "active").map(
    (name) => REPEATER_LOOKS[name],
  );
  return (
    <li>
      <Link
        href={conversationPath(id)}
        aria-current={open ? "page" : undefined}
        className="flex flex-col gap-0.5 rounded-md px-2 py-2 -outline-offset-2 hover:bg-sunken aria-[current]:bg-hover"
      >
        <span className="flex items-baseline justify-between gap-2">
          <bdi className="truncate font-medium">{title}</bdi>
          <Age of={updated_at} bare />
        </span>
        <span className="flex items-center gap-1.5 text-muted text-xs">
          <span className="flex-1 truncate">
            <bdi>{lane}</bdi>
            {!mine && <bdi> · {owner}</bdi>}
          </span>
          {state !== "idle" && <State of={state} />}
          {active.map(({ label, icon: Icon }) => (
            <Icon key={label} role="img" aria-label={label} className="size-3 shrink-0" />
          ))}
        </span>
      </Link>
    </li>
  );
}
