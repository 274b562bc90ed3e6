import { can, SYSTEM } from "@/lib/model/access";
import { CLOCK_NAMES, CLOCK_SILENCE_SECONDS, type ClockName, type ClockState } from "@/lib/model/clocks";
import { clip } from "@/lib/model/format";
import { addSeconds, epoch } from "@/lib/model/time";
import type { ClockView } from "@/lib/model/views/fleet";
import { type App, type Context, inWriteTransaction } from "@/lib/platform/context";
import type { Clock } from "@/lib/platform/db";
import { identify, isAlive } from "@/lib/platform/system/processes";

export interface Tick {
  busy: boolean;
  /** The last time that the clock was busy, which may lie between two records. */
  workedAt?: Date;
  error?: string;
}

/** A tick is no event and notifies nobody: it would wake the very loops that it records. */
export async function recordTick(app: App, name: ClockName, { busy, workedAt, error }: Tick): Promise<void> {
  const self = identify(process.pid);
  await inWriteTransaction({ app, actor: SYSTEM }, ({ db, now }) => {
    const reason = error === undefined ? null : clip(app.redactor.text(error), 500);
    const data = { ...self, tickedAt: now, workedAt: busy ? now : workedAt, stoppedAt: null, error: reason };
    return db.clock.upsert({ where: { name }, create: { name, ...data }, update: data });
  });
}

export async function recordStop(app: App, name: ClockName): Promise<void> {
  await inWriteTransaction({ app, actor: SYSTEM }, ({ db, now }) =>
    db.clock.updateMany({ where: { name, pid: process.pid }, data: { stoppedAt: now } }),
  );
}

/** Whether the dispatcher lives is known from its runner's lease, which also guards claims. */
export async function loadClocks(ctx: Context, dispatcherAlive: boolean): Promise<ClockView[]> {
  const rows = await ctx.db.clock.findMany();
  return CLOCK_NAMES.map((name) => {
    const row = rows.find((candidate) => candidate.name === name);
    const alive = name === "dispatcher" ? dispatcherAlive : row !== undefined && isTicking(row, ctx.now);
    return {
      name,
      state: alive ? stateOf(row) : "down",
      last_tick_at: epoch(row?.tickedAt ?? null),
      last_work_at: epoch(row?.workedAt ?? null),
      // An error may name a card of any board.
      error: can(ctx.actor, "install") ? (row?.error ?? null) : null,
    };
  });
}

function isTicking(row: Clock, now: Date): boolean {
  return row.stoppedAt === null && addSeconds(row.tickedAt, CLOCK_SILENCE_SECONDS) > now && isAlive(row);
}

function stateOf(row?: Clock): ClockState {
  if (!row) return "idle";
  if (row.error !== null) return "failing";
  return row.workedAt?.getTime() === row.tickedAt.getTime() ? "working" : "idle";
}
