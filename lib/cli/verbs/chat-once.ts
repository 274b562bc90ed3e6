import { Refusal } from "@/lib/model/errors";
import type { ConversationView, MessageView } from "@/lib/model/views/conversations";
import { follow } from "../follow";
import type { Session } from "../session";
import { isNews, NO_DISPATCHER } from "./chat-text";

const LOOK_SECONDS = 2;
/** More than can be in line ahead of a message. */
const EARLIER = 100;

/** Sends one message, and prints only its reply. */
export async function sendOnce(session: Session, { id }: ConversationView, text: string, wait: boolean): Promise<void> {
  const { message, answer } = await session.write("conversations.send", { conversation: id, text });
  const reply = answer ?? (wait ? await awaitReply(session, id, message) : null);
  await session.report({ conversation: id, message, reply }, () => reply?.text.trimEnd() ?? `Sent to ${id}.`);
  if (!reply && !(await dispatcherRuns(session))) session.warn(NO_DISPATCHER);
}

async function dispatcherRuns(session: Session): Promise<boolean> {
  return (await session.call("fleet.status", {})).dispatcher.alive;
}

async function awaitReply(session: Session, conversation: string, sent: MessageView): Promise<MessageView> {
  const read = async (page: { before?: number; after?: number; limit: number }): Promise<MessageView[]> =>
    (await session.call("conversations.messages", { conversation, ...page })).messages;
  const readEarlier = (): Promise<MessageView[]> => read({ before: sent.id, limit: EARLIER });
  const inLine = (await readEarlier()).filter(({ waiting }) => waiting);
  // A person's message goes before whatever else was in line.
  const overtaken = new Set(inLine.filter(({ kind }) => kind !== "person").map(({ id }) => id));
  let reply: MessageView | undefined;
  let told: string | null = null;

  await follow(session, { intervalSeconds: LOOK_SECONDS }, async () => {
    const [before] = await read({ after: sent.id - 1, limit: 1 });
    const view = await session.call("conversations.show", { conversation });
    const [mine = sent, ...later] = await read({ after: sent.id - 1, limit: 1000 });
    const said = later.filter(({ kind }) => kind === "muster");
    if (!mine.waiting && mine.kind === "command") {
      reply = said[inLine.filter(({ kind }) => kind === "command").length] ?? said.at(-1);
    } else if (!mine.waiting) {
      const inRun = ({ run_id }: MessageView): boolean => run_id !== null && run_id === mine.run_id;
      const replies = later.filter((one) => inRun(one) && one.kind === "agent");
      if (replies.length > 0) {
        reply = replies[unanswered((await readEarlier()).filter((one) => inRun(one) && !overtaken.has(one.id)))];
      }
      const over = mine.run_id === null || (before?.run_id === mine.run_id && view.run_id !== mine.run_id);
      if (!reply && over) throw new Refusal("conflict", said.at(-1)?.text ?? "The turn ended without a reply.");
    }
    if (reply) return true;
    if (!(await dispatcherRuns(session))) throw new Refusal("conflict", NO_DISPATCHER);
    if (isNews(view, told) && !session.options.json) session.print.note(`(${view.note})`);
    told = view.note;
    return false;
  });
  if (reply) return reply;
  throw new Refusal("conflict", `No reply yet. The turn goes on, unless you run: muster chat stop ${conversation}`);
}

/** One run answers several messages in turn, so this many of its replies come before the next message's. */
function unanswered(ofOneRun: MessageView[]): number {
  return ofOneRun.reduce((open, { kind }) => (kind === "agent" ? Math.max(0, open - 1) : open + 1), 0);
}
