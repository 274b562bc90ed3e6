import type { CheckView } from "@/lib/model/checks";
import { conversationPath, type MessageKind } from "@/lib/model/conversations";
import { messageJson } from "@/lib/model/json-columns";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Message, Run } from "@/lib/platform/db";
import { enqueue } from "@/lib/platform/outbox";
import type { Chat } from "./store";

/** A person goes first, then the goal, and the timers last. */
const TURN_ORDER: string[] = ["person", "goal", "notice", "heartbeat", "loop"] satisfies MessageKind[];

type NewMessage = Partial<
  Pick<Message, "author" | "state" | "replyTo" | "quiet" | "runId" | "data" | "key" | "answers">
> & {
  kind: MessageKind;
  text: string;
};

export function addMessage(ctx: WriteContext, chat: Chat, message: NewMessage): Promise<Message> {
  const data = { author: "muster", state: "done", ...message, conversationId: chat.id, createdAt: ctx.now };
  return ctx.db.message.create({ data });
}

/** Puts a message in line for a turn. A run that is parked wakes for it. */
export async function queueMessage(ctx: WriteContext, chat: Chat, message: NewMessage): Promise<Message> {
  if (chat.runId !== null) {
    await ctx.db.run.updateMany({ where: { id: chat.runId, phase: "waiting" }, data: { dueAt: ctx.now } });
  }
  return addMessage(ctx, chat, { ...message, state: "queued" });
}

export async function queuedMessages(ctx: Context, chat: Chat): Promise<Pick<Message, "id" | "kind">[]> {
  const where = { state: "queued", conversationId: chat.id };
  const queued = await ctx.db.message.findMany({ where, select: { id: true, kind: true }, orderBy: { id: "asc" } });
  return queued.sort((a, b) => TURN_ORDER.indexOf(a.kind) - TURN_ORDER.indexOf(b.kind));
}

/** Gives the run the message that is next, if there is one. */
export async function takeNext(ctx: WriteContext, chat: Chat, run: Run): Promise<boolean> {
  const [next] = await queuedMessages(ctx, chat);
  if (next) await ctx.db.message.update({ where: { id: next.id }, data: { state: "taken", runId: run.id } });
  return next !== undefined;
}

export function takenMessage(ctx: Context, chat: Chat): Promise<Message | null> {
  return ctx.db.message.findFirst({ where: { state: "taken", conversationId: chat.id } });
}

/** Takes queued messages out of line. They stay in the transcript, and no agent is ever shown them. */
export async function withdrawQueued(ctx: WriteContext, chat: Chat, kinds: MessageKind[]): Promise<number> {
  const where = { state: "queued", conversationId: chat.id, kind: { in: kinds } };
  return (await ctx.db.message.updateMany({ where, data: { state: "done", quiet: true } })).count;
}

export async function answerAt(ctx: WriteContext, chat: Chat, to: string | null, text: string): Promise<void> {
  if (to === null || text.trim() === "") return;
  await enqueue(ctx, {
    to,
    title: "",
    text,
    kind: "conversation.reply",
    boardSlug: chat.boardSlug,
    personId: chat.ownerId,
  });
}

interface Telling {
  replyTo: string | null;
  answers?: number;
  checks?: CheckView[];
  /** A goal or a timer has stopped by itself, and the conversation's owner may not be looking. */
  needsOwner?: boolean;
}

/** Says something in Muster's own voice. */
export async function tell(ctx: WriteContext, chat: Chat, text: string, telling: Telling): Promise<Message> {
  const { replyTo, answers, checks, needsOwner } = telling;
  await answerAt(ctx, chat, replyTo, text);
  if (needsOwner && replyTo === null) {
    const about = { link: conversationPath(chat.id), boardSlug: chat.boardSlug, personId: chat.ownerId };
    await enqueue(ctx, { to: "inbox", title: chat.title, text, kind: "conversation.paused", ...about });
  }
  return addMessage(ctx, chat, { kind: "muster", text, answers, data: checks && messageJson.data.write({ checks }) });
}
