import { REPEATERS, type Repeater } from "@/lib/model/conversations";
import type { ConversationView, MessageView } from "@/lib/model/views/conversations";
import { facts, formatTime, indent, oneLine, table } from "../../text";

export const NO_DISPATCHER = "No dispatcher is running, so the message waits for `muster up`.";

/** Every message waits for a slot for an instant, which is not worth a line. */
export function isNews({ note }: ConversationView, told: string | null): boolean {
  return note !== null && note !== told && !note.startsWith("Waits for a slot");
}

export function formatConversations(conversations: ConversationView[]): string[] {
  const rows = conversations.map((view) => [
    view.id,
    view.board,
    view.lane,
    view.owner,
    [view.state, ...REPEATERS.flatMap((name) => formatRepeater(view, name))].join(", "),
    formatTime(view.updated_at),
    view.title,
  ]);
  const none = "No conversations. Start one with: muster chat LANE";
  return table(["ID", "BOARD", "LANE", "OWNER", "STATE", "UPDATED", "TITLE"], rows, none);
}

function formatRepeater(view: ConversationView, name: Repeater): string[] {
  const status = view[name]?.status;
  return status === "active" ? [name] : status === "held" ? [`${name} held`] : [];
}

export function formatConversation(view: ConversationView): string[] {
  const { id, title, board, lane, owner, workdir, model, state, note, goal, heartbeat, loop } = view;
  return [
    oneLine(`${id}  ${title}`),
    ...facts({
      ...{ board, lane, owner, workdir, model },
      state: view.archived ? "archived" : [state, note].filter(Boolean).join(": "),
      held: [goal, heartbeat, loop].find((one) => one?.status === "held")?.reason,
      goal: goal && `${goal.status}, turn ${goal.turns} of ${goal.max_turns}: ${goal.title}`,
      heartbeat: heartbeat && `${heartbeat.status}, every ${heartbeat.seconds}s: ${heartbeat.prompt}`,
      loop: loop && `${loop.status}, tick ${loop.ticks}: ${loop.prompt}`,
    }),
  ];
}

/** The text is indented, so that none of it can pass for another speaker's. */
export function formatMessage({ kind, author, text, waiting, quiet, created_at }: MessageView): string {
  const who = ["person", "agent", "command"].includes(kind) ? author : kind;
  const remark = (waiting && ", waiting") || (quiet && ", nothing to say") || "";
  return `${oneLine(who)} (${formatTime(created_at)}${remark})\n${indent(text)}`;
}
