import { Refusal } from "@/lib/model/errors";
import { epoch } from "@/lib/model/time";
import { type Context, readSetting, type WriteContext } from "@/lib/platform/context";
import type { Board, Lane } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { isPaused } from "./store";

/** Pauses a lane until a set time. It never shortens a pause that is already in force. */
export async function pauseLaneUntil(ctx: WriteContext, lane: Lane, until: Date, reason: string): Promise<void> {
  if (isPaused(lane, until)) return;
  await ctx.db.lane.update({
    where: { name: lane.name },
    data: { pausedAt: ctx.now, pausedUntil: until, pauseReason: reason },
  });
  await appendEvent(ctx, { kind: "lane_paused", payload: { lane: lane.name, reason, until: epoch(until) } });
}

/** A pause that is already in force stays as it is. */
export async function pauseBoardUntil(ctx: WriteContext, slug: string, until: Date, reason: string): Promise<void> {
  const data = { pausedAt: ctx.now, pausedUntil: until, pauseReason: reason };
  if ((await ctx.db.board.updateMany({ where: { slug, pausedAt: null }, data })).count === 0) return;
  await appendEvent(ctx, { kind: "board_paused", boardSlug: slug, payload: { reason, until: epoch(until) } });
}

export async function requireNotPaused(ctx: Context, board: Board, lane: Lane | null): Promise<void> {
  const refuse = (what: string): Refusal => new Refusal("conflict", `${what} is paused, so nothing can be claimed.`);
  if (board.pausedAt) throw refuse(`The board "${board.slug}"`);
  if (lane && isPaused(lane, ctx.now)) throw refuse(`The lane "${lane.name}"`);
  if (await readSetting(ctx, "pause")) throw refuse("Everything");
}
