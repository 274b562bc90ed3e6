import { useState } from "react";
import { read } from "@/components/data/api";
import { useSeeded } from "@/components/data/operations";
import type { Output } from "@/lib/api/operations/types";
import { messagesInput } from "./address";

type Messages = Output<"conversations.messages">;

/** The latest page, which the stream keeps current, after all that this page has shown or fetched before it. */
export function useMessages(id: string): Messages & { loadEarlier: () => Promise<void> } {
  const latest = useSeeded("conversations.messages", messagesInput(id));
  const [state, setState] = useState({ latest, shown: latest });
  if (state.latest !== latest) setState({ latest, shown: join(state.shown, latest) });
  const loadEarlier = async (): Promise<void> => {
    const before = state.shown.messages[0]?.id;
    const { messages, more } = await read("conversations.messages", messagesInput(id, before));
    setState((now) =>
      now.shown.messages[0]?.id === before
        ? { ...now, shown: { messages: [...messages, ...now.shown.messages], more } }
        : now,
    );
  };
  return { ...state.shown, loadEarlier };
}

/** Pages that do not overlap may have a gap between them, so then the older one goes. */
function join(shown: Messages, latest: Messages): Messages {
  const overlap = shown.messages.findIndex(({ id }) => id === latest.messages[0]?.id);
  if (overlap <= 0) return latest;
  return { messages: [...shown.messages.slice(0, overlap), ...latest.messages], more: shown.more };
}
