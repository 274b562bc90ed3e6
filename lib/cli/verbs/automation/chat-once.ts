import { Refusal } from "@/lib/model/errors";
import type { ConversationView, MessageView } from "@/lib/model/views/conversations";
import { follow } from "../../follow";
import type { Session } from "../../session";
import { isNews, NO_DISPATCHER } from "./chat-text";

const LOOK_SECONDS = 2;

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
  const sinceSent = async (): Promise<MessageView[]> =>
    (await session.call("conversations.messages", { conversation, after: sent.id - 1, limit: 1000 })).messages;
  let reply: MessageView | undefined;
  let told: string | null = null;

  await follow(session, { intervalSeconds: LOOK_SECONDS }, async () => {
    const [before] = await sinceSent();
    const view = await session.call("conversations.show", { conversation });
    const [mine = sent, ...later] = await sinceSent();
    reply = later.find(({ answers }) => answers === sent.id);
    if (reply?.kind === "muster" && mine.kind === "person") throw new Refusal("conflict", reply.text);
    if (reply) return true;
    // Only if it was in that run before the conversation was read can the run's absence mean that it is over.
    const runIsOver = mine.run_id === null || (before?.run_id === mine.run_id && view.run_id !== mine.run_id);
    if (!mine.waiting && runIsOver) {
      throw new Refusal(
        "conflict",
        later.findLast(({ kind }) => kind === "muster")?.text ?? "The turn ended without a reply.",
      );
    }
    if (!(await dispatcherRuns(session))) throw new Refusal("conflict", NO_DISPATCHER);
    if (isNews(view, told) && !session.options.json) session.print.note(`(${view.note})`);
    told = view.note;
    return false;
  });
  if (reply) return reply;
  throw new Refusal("conflict", `No reply yet. The turn goes on, unless you run: muster chat stop ${conversation}`);
}
