import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { conversationJson } from "@/lib/model/json-columns";
import type { GoalState, HeartbeatState, LoopState } from "@/lib/model/views/conversations";
import { boardScope, type Context, forbid, type WriteContext } from "@/lib/platform/context";
import type { Conversation, Run } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";

export const conversationRef = { conversation: field.label.describe("A conversation's id, such as c_1a2b3c4d") };

/** A conversation, with its JSON read. */
export interface Chat extends Omit<Conversation, "goal" | "heartbeat" | "loop"> {
  goal: GoalState | null;
  heartbeat: HeartbeatState | null;
  loop: LoopState | null;
}

export function toChat(row: Conversation): Chat {
  return {
    ...row,
    goal: conversationJson.goal.read(row),
    heartbeat: conversationJson.heartbeat.read(row),
    loop: conversationJson.loop.read(row),
  };
}

export async function loadChat(ctx: Context, id: string): Promise<Chat> {
  const row = await ctx.db.conversation.findFirst({ where: { id, ...boardScope(ctx.actor) } });
  if (!row) throw new Refusal("not_found", `There is no conversation ${id}.`);
  return toChat(row);
}

export async function chatOfRun(ctx: Context, run: Pick<Run, "subjectId">): Promise<Chat> {
  return toChat(await ctx.db.conversation.findUniqueOrThrow({ where: { id: run.subjectId ?? "" } }));
}

/** A conversation's agent acts with its owner's rights, so nobody else may tell it what to do. */
export function requireOwner({ actor }: Context, chat: Chat): void {
  if (actor.kind !== "run" && actor.key === chat.ownerKey) return;
  throw forbid(`Only ${chat.ownerName} may speak in ${chat.id}. Start a conversation of your own.`);
}

/** Changes `chat` in place, so that every step of one transaction sees the last. */
export async function saveChat(ctx: WriteContext, chat: Chat, changes: Partial<Chat> = {}): Promise<void> {
  Object.assign(chat, changes, { updatedAt: ctx.now });
  const { id, ...columns } = chat;
  await ctx.db.conversation.update({
    where: { id },
    data: { ...columns, ...loopColumns(chat), dueAt: dueAtOf(chat, ctx.now) },
  });
  await appendEvent(ctx, { kind: "conversation_changed", boardSlug: chat.boardSlug, payload: { conversation: id } });
}

type Loops = Pick<Chat, "goal" | "heartbeat" | "loop">;

/** The three states as they are stored, with the column by which a query finds the live ones. */
export function loopColumns({ goal, heartbeat, loop }: Loops): Pick<Conversation, keyof Loops | "hasLiveLoop"> {
  return {
    goal: conversationJson.goal.write(goal),
    heartbeat: conversationJson.heartbeat.write(heartbeat),
    loop: conversationJson.loop.write(loop),
    hasLiveLoop: [goal, heartbeat, loop].some((state) => state !== null && state.status !== "done"),
  };
}

function dueAtOf({ heartbeat, loop, summaryDue, archivedAt }: Chat, now: Date): Date | null {
  if (archivedAt) return null;
  if (summaryDue || (loop?.status === "active" && loop.unjudged !== null)) return now;
  const times = [heartbeat, loop].flatMap((timer) => (timer?.status === "active" && timer.next_at) || []);
  return times.length > 0 ? new Date(Math.min(...times) * 1000) : null;
}

export async function openRunOf(ctx: Context, { runId }: Chat): Promise<Run | null> {
  return runId === null ? null : ctx.db.run.findFirst({ where: { id: runId, endedAt: null } });
}
