import type { CallOptions, Client } from "@/lib/api/operations";
import type { Outcome, Paired } from "@/lib/automation/conversations/telegram";
import { SLASH_COMMANDS } from "@/lib/model/conversations";
import { firstLine } from "@/lib/model/format";
import type { ConversationView } from "@/lib/model/views/conversations";

const MOST_LISTED = 20;

export interface Chat extends Paired {
  client: Client;
  /** Makes a write take effect once, however often its update comes. */
  once: CallOptions;
}

type ChatCommand = (chat: Chat, words: string[]) => Promise<Outcome>;

export const CHOOSE_FIRST =
  "No conversation is chosen. Start one with /new LANE, or see yours with /conversations and pick one with /use ID.";

const USAGE = [
  { usage: "/new LANE [BOARD]", does: "Start a conversation" },
  { usage: "/conversations", does: "List yours" },
  { usage: "/use ID", does: "Talk to one of them" },
  { usage: "/unpair", does: "Unpair this chat" },
];

export function welcome(name: string): string {
  const next = "Start a conversation with /new LANE, or reply to a card's question to answer it. /help lists the rest.";
  return `This chat is paired with ${name}. ${next}`;
}

const help: ChatCommand = async () => ({
  say: [...USAGE, ...SLASH_COMMANDS].map(({ usage, does }) => `${usage}: ${does}`).join("\n"),
});

const greet: ChatCommand = async ({ actor }) => ({ say: welcome(actor.name) });

const begin: ChatCommand = async ({ client, actor, once }, [lane, board = actor.boards?.[0] ?? "default", ...more]) => {
  if (lane && more.length === 0) return chosen(await client.call("conversations.create", { board, lane }, once));
  const lanes = (await client.call("lanes.list", {})).filter(({ kind }) => kind !== "manual");
  return { say: `Write /new LANE [BOARD]. Lanes: ${lanes.map(({ name }) => name).join(", ") || "none yet"}.` };
};

const list: ChatCommand = async ({ client, conversation }) => {
  const mine = await client.call("conversations.list", { mine: true, limit: MOST_LISTED });
  if (mine.length === 0) return { say: "You have no conversations. Start one with /new LANE." };
  const lines = mine.map(
    ({ id, lane, title }) => `${id} · ${lane} · ${firstLine(title)}${id === conversation ? " (in use)" : ""}`,
  );
  return { say: [...lines, "Pick one with /use ID."].join("\n") };
};

const use: ChatCommand = async ({ client }, [id]) => {
  if (!id) return { say: "Write /use ID. /conversations lists them." };
  const conversation = await client.call("conversations.show", { conversation: id });
  if (!conversation.mine) return { say: `Only ${conversation.owner} may speak in ${conversation.id}.` };
  if (conversation.archived) return { say: `${conversation.id} is archived. Start another with /new LANE.` };
  return chosen(conversation);
};

const unpair: ChatCommand = async ({ client, chatId, once }) => {
  await client.call("telegram.unpair", { chat_id: chatId }, once);
  return {};
};

function chosen({ id, lane, board }: ConversationView): Outcome {
  return { use: id, say: `You are talking to ${lane} on the board ${board}, in ${id}.` };
}

/** The commands that are about the chat itself. Any other is the conversation's. */
export const CHAT_COMMANDS = new Map<string, ChatCommand>(
  Object.entries({ start: greet, pair: greet, help, new: begin, conversations: list, use, unpair }),
);
