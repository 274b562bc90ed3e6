import { ArrowDown, MessagesSquare } from "lucide-react";
import { type ReactNode, useEffect, useMemo } from "react";
import { useIsCommand } from "@/components/data/session";
import { WaitingPatches } from "@/components/learning/patches/conversation-patches";
import { RunAsks } from "@/components/shared/run/run-asks";
import { ActionButton, Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/layout";
import { Scroller } from "@/components/ui/scroller";
import type { ConversationView } from "@/lib/model/views/conversations";
import { LiveTurn } from "./live-turn";
import { Message } from "./message";
import { inTurnOrder, withoutQuietRepeats } from "./order";
import { State } from "./state";
import { useFollowing } from "./use-following";
import { useMessages } from "./use-messages";

/** `sent` counts the reader's own messages, each of which brings them back to the end. */
export function Transcript({ conversation, sent }: { conversation: ConversationView; sent: number }): ReactNode {
  const { id, lane, state, note, run_id, log_offset } = conversation;
  const { messages, more, loadEarlier } = useMessages(id);
  const ordered = useMemo(() => withoutQuietRepeats(inTurnOrder(messages)), [messages]);
  const { box, following, follow } = useFollowing(messages[0]?.id);
  useEffect(() => {
    if (sent > 0) follow();
  }, [sent, follow]);

  const printed = useIsCommand(lane);
  const working = state === "working" && run_id !== null && log_offset !== null;
  // What waits behind a turn is shown after it, as that is when the agent will read it.
  const rows = (behind: boolean): ReactNode[] =>
    ordered.map(
      (message, index) =>
        (working && message.waiting && message.kind === "person") === behind && (
          <Message key={message.id} message={message} previous={ordered[index - 1]} printed={printed} />
        ),
    );
  return (
    <div className="relative flex min-h-0 flex-1">
      <div ref={box} className="relative min-w-0 flex-1 overflow-y-auto [overflow-anchor:none]">
        <Scroller
          as="div"
          role="log"
          aria-label="Transcript"
          className="mx-auto flex min-h-full max-w-3xl flex-col gap-3.5 px-3 py-5 -outline-offset-2 md:px-6"
        >
          {more && (
            <ActionButton className="self-center" action={loadEarlier}>
              Show earlier messages
            </ActionButton>
          )}
          {messages.length === 0 && (
            <Empty icon={MessagesSquare} title="Nothing has been said yet">
              <bdi>{lane}</bdi> answers here, and can read this board.
            </Empty>
          )}
          {rows(false)}
          {working && <LiveTurn key={`${run_id}:${log_offset}`} runId={run_id} offset={log_offset} printed={printed} />}
          {run_id !== null && <RunAsks runId={run_id} />}
          <WaitingPatches conversation={id} />
          {state !== "idle" && (
            <p className="flex flex-wrap gap-x-2 text-muted text-xs">
              <State of={state} /> <bdi className="wrap-anywhere">{note}</bdi>
            </p>
          )}
          {rows(true)}
        </Scroller>
      </div>
      {!following && (
        <Button className="absolute bottom-3 left-1/2 -translate-x-1/2 shadow-sm" onClick={follow}>
          <ArrowDown /> Latest
        </Button>
      )}
    </div>
  );
}
