import type { Repeater } from "@/lib/model/conversations";
import type { ConversationView } from "@/lib/model/views/conversations";
import { type Context, readSetting } from "@/lib/platform/context";
import { isPaused } from "@/lib/runs/lanes";
import type { Chat } from "./store";

/** Why no turn of this conversation can start, until somebody acts. */
export async function whyHeld(ctx: Context, { lane: name, boardSlug: slug }: Chat): Promise<string | null> {
  if (await readSetting(ctx, "pause")) return "Everything is paused";
  const lane = await ctx.db.lane.findUnique({ where: { name } });
  if (!lane) return `The lane ${name} has been removed`;
  if (isPaused(lane, ctx.now)) return `The lane ${name} is paused${lane.pauseReason ? `: ${lane.pauseReason}` : ""}`;
  const board = await ctx.db.board.findUniqueOrThrow({ where: { slug } });
  if (board.archivedAt) return `The board ${slug} is archived`;
  return board.pausedAt ? `The board ${slug} is paused` : null;
}

/** The goal and the timers as they are shown: one that cannot take a turn is held, and not active. */
export async function repeatersOf(ctx: Context, chat: Chat): Promise<Pick<ConversationView, Repeater>> {
  const { goal, heartbeat, loop } = chat;
  const why = [goal, heartbeat, loop].some((state) => state?.status === "active") && (await whyHeld(ctx, chat));
  if (!why) return { goal, heartbeat, loop };
  const held = { status: "held", reason: `${why.replace(/\.$/, "")}.` } as const;
  return {
    goal: goal?.status === "active" ? { ...goal, ...held } : goal,
    heartbeat: heartbeat?.status === "active" ? { ...heartbeat, ...held, next_at: null } : heartbeat,
    // A loop of a slash command needs no lane.
    loop: loop?.status === "active" && !loop.prompt.startsWith("/") ? { ...loop, ...held, next_at: null } : loop,
  };
}
