import { epoch } from "@/lib/model/time";
import type { HeartbeatState } from "@/lib/model/views/conversations";
import type { Context, WriteContext } from "@/lib/platform/context";
import { latestCursor } from "@/lib/platform/events";
import { queueMessage } from "./messages";
import { type Chat, saveChat } from "./store";

const CHANGES_SHOWN = 30;

/** The timer starts again from now, so however many ticks were missed, they become this one. */
export async function fireHeartbeat(ctx: WriteContext, chat: Chat, heartbeat: HeartbeatState): Promise<void> {
  const changes = heartbeat.watch ? await boardChanges(ctx, chat, heartbeat.cursor) : [];
  const timed = { ...heartbeat, next_at: epoch(ctx.now) + heartbeat.seconds, cursor: await latestCursor(ctx) };
  if (heartbeat.watch && changes.length === 0) {
    return saveChat(ctx, chat, { heartbeat: { ...timed, skipped: heartbeat.skipped + 1 } });
  }
  const text = [
    heartbeat.prompt,
    ...(changes.length > 0 ? ["\nThe latest changes on the board:", ...changes] : []),
  ].join("\n");
  await queueMessage(ctx, chat, { kind: "heartbeat", text, replyTo: heartbeat.reply_to });
  await saveChat(ctx, chat, { heartbeat: { ...timed, ticks: heartbeat.ticks + 1 } });
}

/** Leaves out the agent's own changes to the board, or else the agent would wake itself for ever. */
async function boardChanges(ctx: Context, chat: Chat, cursor: number): Promise<string[]> {
  const events = await ctx.db.event.findMany({
    where: {
      boardSlug: chat.boardSlug,
      id: { gt: cursor },
      cardId: { not: null },
      actor: { not: agentName(chat) },
      OR: [{ status: { not: null } }, { kind: { in: ["commented", "assigned", "edited"] } }],
    },
    orderBy: { id: "desc" },
    take: CHANGES_SHOWN + 1,
  });
  const earlier = events
    .splice(CHANGES_SHOWN)
    .map(() => "- (Earlier changes are left out. Look at the board for those.)");
  const lines = events
    .reverse()
    .map(({ cardId, kind, status }) => `- ${cardId}: ${kind}${status ? `, now ${status}` : ""}`);
  return [...earlier, ...lines];
}

/** The author of what a conversation's agent does on the board. */
export function agentName({ lane, id }: Chat): string {
  return `${lane} in ${id}`;
}
