import type { EventKind } from "@/lib/model/events";
import { epoch, UNUSUAL_SILENCE_SECONDS } from "@/lib/model/time";
import type { Context } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { latestActivity } from "@/lib/platform/run-logs";

export const VITAL_COLUMNS = {
  id: true,
  subject: true,
  cardId: true,
  boardSlug: true,
  claimedByKey: true,
  phase: true,
  note: true,
  startedAt: true,
  lastHeartbeatAt: true,
} as const;
type LiveRun = Pick<Run, keyof typeof VITAL_COLUMNS>;

interface Vitals {
  /** What its worker last said. */
  line: string | null;
  logSize: number;
  /** The action that waits for a person's permission. */
  asking?: string;
  lastSignAt: number;
  /** Set once a worker that should be at work has given no sign for unusually long. */
  silentSince?: number;
}

const BACK_TO_WORK: EventKind[] = ["resumed", "handoff_refused"];

/** Reads each live run's signs of life from what is kept anyway: its start, its heartbeat and its log's date. */
export async function withVitals<Row extends LiveRun>(ctx: Context, runs: Row[]): Promise<(Row & Vitals)[]> {
  if (runs.length === 0) return [];
  const asks = await ctx.db.direct.all("Ask", { runId: runs.map(({ id }) => id) }, ["runId", "title", "decidedAt"]);
  const isLongAgo = (time: number): boolean => epoch(ctx.now) - time >= UNUSUAL_SILENCE_SECONDS;
  return Promise.all(
    runs.map(async (run) => {
      const { line, logSize, writtenAt } = latestActivity(ctx.app.home, run);
      const own = asks.filter(({ runId }) => runId === run.id);
      const asking = own.find(({ decidedAt }) => decidedAt === null)?.title;
      const lastSignAt = Math.min(epoch(ctx.now), latest(run.startedAt, run.lastHeartbeatAt, writtenAt));
      const vitals = { ...run, line, logSize, asking, lastSignAt };
      if (asking !== undefined || !shouldSpeak(run) || !isLongAgo(lastSignAt)) return vitals;
      // The time that it spent waiting for a check or a person is not the worker's.
      const waitEndedAt = latest(await backToWorkAt(ctx, run), ...own.map(({ decidedAt }) => decidedAt));
      const since = Math.max(lastSignAt, waitEndedAt);
      return isLongAgo(since) ? { ...vitals, silentSince: since } : vitals;
    }),
  );
}

/** A landing runs only git and gates, and a person who has claimed a card owes no word until the claim lapses. */
function shouldSpeak({ phase, subject, claimedByKey }: LiveRun): boolean {
  return phase === "working" && subject !== "landing" && !claimedByKey.startsWith("person:");
}

async function backToWorkAt({ db }: Context, { id, cardId }: LiveRun): Promise<Date | null> {
  if (cardId === null) return null;
  const events = await db.direct.all("Event", { cardId, runId: id, kind: BACK_TO_WORK }, ["createdAt"]);
  return new Date(Math.max(0, ...events.map(({ createdAt }) => createdAt.getTime())));
}

function latest(...times: (Date | null)[]): number {
  return Math.max(...times.map((time) => epoch(time) ?? 0));
}
