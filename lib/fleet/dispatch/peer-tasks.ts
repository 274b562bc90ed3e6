import { z } from "zod";
import { runJson } from "@/lib/model/json-columns";
import type { StoredPeerTask } from "@/lib/model/views/peer-task";
import { peerTask, peerTaskView } from "@/lib/model/views/peer-task";
import { type Context, read, write } from "@/lib/platform/context";
import type { Prisma, Run } from "@/lib/platform/db";
import { loadOwnRun, ownRunRef } from "./ownership";

export const showPeerTask = read({
  summary: "Show what this run's lane last sent to its A2A peer about the same card, firing or conversation",
  route: "GET /runners/{runner_id}/runs/{run_id}/peer-task",
  access: ["supervise"],
  input: ownRunRef,
  output: peerTaskView,
  async run(ctx, ref) {
    const run = await loadOwnRun(ctx, ref);
    const { cardId } = run;
    const holder = await ctx.db.run.findFirst({ where: holdersFor(run), orderBy: { id: "desc" } });
    const stored = runJson.peerTask.read(holder);
    const seen = stored?.task.seen_comment ?? 0;
    const comments = cardId
      ? await ctx.db.comment.findMany({
          where: { cardId, deletedAt: null, id: { gt: seen } },
          orderBy: { id: "desc" },
        })
      : [];
    const files = cardId ? await ctx.db.direct.all("Attachment", { cardId, removedAt: null }) : [];
    return {
      new_files: files.flatMap(({ filename, sourcePath, createdAt }) =>
        holder && sourcePath === null && createdAt > holder.startedAt ? filename : [],
      ),
      own_files: files.flatMap(({ filename, sourcePath: path, uploadedBy }) =>
        path !== null && uploadedBy === run.claimedBy ? { filename, path } : [],
      ),
      last: stored?.task ?? null,
      unfinished: holder !== null && stored !== null && (await mustCarryOn(ctx, run, holder, stored)),
      // The reason of a block is the peer's own question.
      comments: comments.flatMap(({ move, body }) => (move === "block" ? [] : body)).reverse(),
      latest_comment: comments[0]?.id ?? seen,
    };
  },
});

export const savePeerTask = write({
  summary: "Record what a run sends to its A2A peer, so that a later run follows the same task",
  route: "POST /runners/{runner_id}/runs/{run_id}/peer-task",
  access: ["supervise"],
  input: ownRunRef.extend({ task: peerTask }),
  output: z.object({}),
  async run(ctx, { task, ...ref }) {
    const run = await loadOwnRun(ctx, ref);
    const stored: StoredPeerTask = { task, turn: run.turns, message: await messageInHand(ctx, run) };
    // Only the latest run's task is read, and the task of an earlier run would look abandoned.
    await ctx.db.run.updateMany({ where: { ...holdersFor(run), id: { lt: run.id } }, data: peerColumns(null) });
    await ctx.db.run.updateMany({ where: { id: run.id }, data: peerColumns(stored) });
    return {};
  },
});

export function peerColumns(stored: StoredPeerTask | null): Pick<Run, "peerTask" | "peerState"> {
  return { peerTask: runJson.peerTask.write(stored), peerState: stored?.task.state ?? null };
}

function holdersFor({ subject, subjectId, cardId, lane }: Run): Prisma.RunWhereInput {
  return { subject, subjectId, cardId, lane, peerTask: { not: null } };
}

async function mustCarryOn(ctx: Context, run: Run, holder: Run, stored: StoredPeerTask): Promise<boolean> {
  if (holder.id === run.id || !isUnfinished(holder, stored)) return false;
  if (run.cardId === null) return stored.message === (await messageInHand(ctx, run));
  // A report that came late from a host, or from a person, is on a run of its own.
  const reported = [
    { endedByWorker: true },
    { feedback: { not: null } },
    { outcome: { in: ["completed", "review_requested", "check_failed"] } },
  ];
  return (await ctx.db.run.count({ where: { cardId: run.cardId, id: { gt: holder.id }, OR: reported } })) === 0;
}

/**
 * A peer's result or question is recorded before it is reported, so a run that was cut off may never have reported it.
 */
function isUnfinished(holder: Run, { task: { state }, turn }: StoredPeerTask): boolean {
  if (state === "sending" || state === "working") return true;
  return (
    state !== "dropped" && turn === holder.turns && (holder.outcome === "interrupted" || holder.outcome === "stale")
  );
}

async function messageInHand(ctx: Context, run: Run): Promise<number | null> {
  if (run.subject !== "conversation") return null;
  const where = { state: "taken", conversationId: run.subjectId ?? "" };
  return (await ctx.db.message.findFirst({ where, select: { id: true } }))?.id ?? null;
}
