import type { MessageKind } from "@/lib/model/conversations";
import { clip } from "@/lib/model/format";
import { messageJson } from "@/lib/model/json-columns";
import type { Phase } from "@/lib/model/outcomes";
import { epoch } from "@/lib/model/time";
import type { ConversationView, MessageView } from "@/lib/model/views/conversations";
import type { Context } from "@/lib/platform/context";
import type { Message } from "@/lib/platform/db";
import { loadLane, whyNoHostConfines } from "@/lib/runs/lanes";
import { repeatersOf, whyHeld } from "./holds";
import { queuedMessages, takenMessage } from "./messages";
import { type Chat, openRunOf } from "./store";

export const UNTITLED = "New conversation";

/** A question comes at the end of a reply, and is stale once this many others have followed it. */
const QUESTION = { characters: 300, replies: 10 };

export async function toConversationView(ctx: Context, chat: Chat): Promise<ConversationView> {
  const run = await openRunOf(ctx, chat);
  const [queued] = run ? [] : await queuedMessages(ctx, chat);
  const taken = run && (await takenMessage(ctx, chat));
  return {
    id: chat.id,
    board: chat.boardSlug,
    lane: chat.lane,
    title: chat.title,
    owner: chat.ownerName,
    mine: ctx.actor.kind !== "run" && ctx.actor.key === chat.ownerKey,
    workdir: chat.workdir,
    model: chat.model,
    archived: chat.archivedAt !== null,
    state: (run?.phase as Phase | undefined) ?? (queued ? "queued" : "idle"),
    note: queued ? await whyQueued(ctx, chat) : (run?.note ?? null),
    run_id: run?.id ?? null,
    turn_id: (taken ?? queued ?? (run && (await lastAnswered(ctx, chat, run.id))))?.id ?? null,
    log_offset: taken?.logOffset ?? null,
    ...(await repeatersOf(ctx, chat)),
    created_at: epoch(chat.createdAt),
    updated_at: epoch(chat.updatedAt),
  };
}

/** With the question that a message would answer, which costs too much for a list. */
export async function toWholeView(ctx: Context, chat: Chat): Promise<ConversationView> {
  const latest = await ctx.db.message.findMany({
    where: { conversationId: chat.id, OR: [{ kind: "person" }, { kind: "agent", quiet: false }] },
    select: { id: true, kind: true, text: true },
    orderBy: { id: "desc" },
    take: QUESTION.replies,
  });
  const last = latest
    .map((message) => ({ ...message, text: clip(message.text.trim(), QUESTION.characters, { head: 0 }) }))
    .find(({ kind, text }) => kind === "person" || /[?？؟](?![\w=&])/.test(text));
  const question = last?.kind === "agent" ? { id: last.id, text: last.text } : null;
  return { ...(await toConversationView(ctx, chat)), question };
}

/** While a goal's reply is checked or waits, that is still the turn which is under way. */
function lastAnswered(ctx: Context, chat: Chat, runId: number): Promise<Pick<Message, "id"> | null> {
  const where = { conversationId: chat.id, runId, kind: { not: "agent" } };
  return ctx.db.message.findFirst({ where, select: { id: true }, orderBy: { id: "desc" } });
}

async function whyQueued(ctx: Context, chat: Chat): Promise<string> {
  return (
    (await whyHeld(ctx, chat)) ??
    (await whyNoHostConfines(ctx, await loadLane(ctx, chat.lane))) ??
    `Waits for a slot of ${chat.lane}`
  );
}

export function toMessageView(message: Message): MessageView {
  return {
    id: message.id,
    kind: message.kind as MessageKind,
    author: message.author,
    text: message.text,
    waiting: message.state === "queued" || message.state === "pending",
    quiet: message.quiet,
    answers: message.answers,
    checks: messageJson.data.read(message)?.checks ?? [],
    run_id: message.runId,
    created_at: epoch(message.createdAt),
  };
}
