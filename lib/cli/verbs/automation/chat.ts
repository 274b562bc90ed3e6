import type { Command } from "@commander-js/extra-typings";
import { LIMITS } from "@/lib/model/limits";
import type { ConversationView } from "@/lib/model/views/conversations";
import { readText, STDIN } from "../../input/files";
import { atLeast, usageError } from "../../options";
import { group, plain } from "../../plain";
import { guardedVerb, verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { oneLine } from "../../text";
import { sendOnce } from "./chat-once";
import { formatConversation, formatConversations, formatMessage } from "./chat-text";

type TalkOptions = { message?: string; wait: boolean; title?: string; workdir?: string; model?: string };

export const chatVerbs = group("chat", "Talk with an agent lane, in a conversation that lasts", [
  talkVerbs,
  plain("stop <id:conversation>", "conversations.stop", (_, { conversation }) => `Stopped ${conversation}.`),
  plain(
    "rename <id:conversation> <title...>",
    "conversations.update",
    ({ id, title }) => `Renamed ${id} to ${oneLine(title)}`,
    {
      summary: "Give a conversation another title",
      only: {},
    },
  ),
  plain("archive <id:conversation>", "conversations.update", ({ id }) => `Archived ${id}.`, {
    summary: "Archive a conversation. Its transcript stays",
    only: { archived: true },
  }),
  plain("restore <id:conversation>", "conversations.update", ({ id }) => `Restored ${id}.`, {
    summary: "Bring an archived one back",
    only: { archived: false },
  }),
]);

function talkVerbs(chat: Command, session: Session): void {
  withTalkOptions(
    guardedVerb(chat, "open", "Resume a conversation, or start one with a lane. The word may be left out", {
      isDefault: true,
    }),
  )
    .argument("[id-or-lane]", "with neither, list the conversations")
    .option("--archived", "list the archived ones")
    .action(async (name, options) => {
      if (name === undefined) {
        if (options.message !== undefined) throw usageError("Name a conversation or a lane to send that to.");
        return list(session, options.archived);
      }
      const existing = await find(session, name);
      if (existing && [options.title, options.workdir, options.model].some(Boolean)) {
        throw usageError("--title, --workdir and --model are for a new conversation.");
      }
      await talk(session, existing ?? name, options);
    });

  withTalkOptions(writeVerb(chat, "new", "Start a conversation with a lane"))
    .argument("<lane>")
    .action((lane, options) => talk(session, lane, options));

  verb(chat, "list", "List conversations: those of every board, unless one is named")
    .alias("ls")
    .option("--archived", "the archived ones")
    .action(({ archived }) => list(session, archived));

  verb(chat, "show", "Show a conversation and its latest messages")
    .argument("<id>")
    .option("--limit <count>", "how many messages", atLeast(1), 50)
    .option("--before <message>", "only those older than this one", atLeast(1))
    .action(async (conversation, { limit, before }) => {
      const view = await session.call("conversations.show", { conversation });
      const { messages, more } = await session.call("conversations.messages", { conversation, limit, before });
      await session.report({ ...view, messages, more }, () => [
        ...formatConversation(view),
        ...(more ? ["", `Earlier: muster chat show ${view.id} --before ${messages[0]?.id}`] : []),
        ...messages.flatMap((message) => ["", formatMessage(message)]),
      ]);
    });
}

function withTalkOptions(command: Command): Command<[], TalkOptions> {
  return command
    .option("-m, --message <text>", "send this and print the reply; piped input does the same")
    .option("--no-wait", "send it, and do not wait for the reply")
    .option("--title <text>", "for a new conversation")
    .option("--workdir <path>", "the folder, on the lane's host, in which a new one works")
    .option("--model <model>", "for a new one, in place of the lane's");
}

async function list(session: Session, archived?: boolean): Promise<void> {
  const conversations = await session.call("conversations.list", { board: session.namedBoard, archived });
  await session.report(conversations, formatConversations);
}

/** Null if the name may be a lane's. */
async function find(session: Session, conversation: string): Promise<ConversationView | null> {
  if (!/^c_[0-9a-f]+$/.test(conversation)) return null;
  return session.call("conversations.show", { conversation });
}

/** The message is read first, so that bad input leaves no empty conversation behind. */
async function talk(session: Session, target: ConversationView | string, options: TalkOptions): Promise<void> {
  const { io } = session;
  const { message, wait, title, workdir, model } = options;
  const piped = message === STDIN || (message === undefined && !io.stdin().isTTY);
  const text = (piped ? await readText(io, STDIN, LIMITS.noteBytes) : message)?.trim();
  if (text === "" && (message !== undefined || typeof target !== "string")) {
    throw usageError("There is nothing to send. Give -m TEXT, pipe a message in, or use a terminal.");
  }
  const view =
    typeof target === "string"
      ? await session.write("conversations.create", { board: session.board, lane: target, title, workdir, model })
      : target;
  if (text) {
    if (view !== target && !session.options.json)
      session.print.note(`Started ${view.id}. Go on with: muster chat ${view.id}`);
    return sendOnce(session, view, text, wait);
  }
  if (piped || session.options.json) return session.report(view, () => `Started ${view.id}`);
  await (await import("./chat-live")).chatLive(session, view);
}
