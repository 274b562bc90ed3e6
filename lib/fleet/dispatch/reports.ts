import { z } from "zod";
import { moveCard, noteOnCard } from "@/lib/cards";
import * as field from "@/lib/model/fields";
import { usageReport } from "@/lib/model/views/runner";
import { inReadTransaction, task, write } from "@/lib/platform/context";
import { RunLog } from "@/lib/platform/run-logs";
import { recordUsage, warnOfCardBudgets } from "@/lib/runs/breakers";
import { openAsk, openErrandAsk } from "@/lib/runs/permissions";
import { loadOwnErrand, loadOwnOpenRun, loadOwnRun, ownRunRef } from "./ownership";

export const reportSpawn = write({
  summary: "Record the process that a turn started",
  route: "POST /runners/{runner_id}/runs/{run_id}/spawned",
  access: ["supervise"],
  input: ownRunRef.extend({ pid: z.int().positive(), birth: z.string().nullable() }),
  output: z.object({}),
  async run(ctx, { pid, birth, ...ref }) {
    const { id: runId, cardId: id, turns: turn } = await loadOwnRun(ctx, ref);
    await ctx.db.run.updateMany({ where: { id: runId }, data: { workerPid: pid, workerBirth: birth } });
    const card = id && (await ctx.db.card.findUnique({ where: { id } }));
    if (!card) return {};
    await noteOnCard(ctx, card, { event: "spawned", payload: { pid, turn }, runId });
    // A worker that reports no usage still uses up a goal's turns.
    await warnOfCardBudgets(ctx, card);
    return {};
  },
});

const REMEMBERED_LOGS = 10_000;
/** The last piece of each log is remembered only in memory. At worst, a restart of the server repeats one piece. */
const lastPieces = new Map<string, number>();

function isNewPiece(log: string, sequence: number): boolean {
  if (sequence <= (lastPieces.get(log) ?? -1)) return false;
  lastPieces.delete(log);
  lastPieces.set(log, sequence);
  const [oldest] = lastPieces.keys();
  if (lastPieces.size > REMEMBERED_LOGS && oldest) lastPieces.delete(oldest);
  return true;
}

export const appendRunLog = task({
  summary: "Add output to a run's log",
  route: "POST /runners/{runner_id}/runs/{run_id}/log",
  access: ["supervise"],
  input: ownRunRef.extend({
    text: z.string(),
    sequence: z.int().optional().describe("Grows with each piece, so that one that is sent again is added once"),
  }),
  output: z.object({}),
  async run(outer, { text, sequence, ...ref }) {
    const run = await inReadTransaction(outer, (ctx) => loadOwnRun(ctx, ref));
    if (sequence !== undefined && !isNewPiece(`${ref.runner_id}/${run.id}`, sequence)) return {};
    new RunLog(outer.app.home, run).append(text);
    return {};
  },
});

export const reportUsage = write({
  summary: "Add to what a run has used. A run that has ended still counts",
  route: "POST /runners/{runner_id}/runs/{run_id}/usage",
  access: ["supervise"],
  input: ownRunRef.extend(usageReport.shape),
  output: z.object({}),
  async run(ctx, { runner_id, run_id: runId, ...usage }) {
    const run = await loadOwnRun(ctx, { runner_id, run_id: runId });
    const add = (total: number | null, more?: number): number | null =>
      more === undefined ? total : (total ?? 0) + more;
    await ctx.db.run.updateMany({
      where: { id: runId },
      data: {
        sessionId: usage.session_id,
        model: usage.model,
        inputTokens: add(run.inputTokens, usage.input_tokens),
        outputTokens: add(run.outputTokens, usage.output_tokens),
        cachedTokens: add(run.cachedTokens, usage.cached_tokens),
        costUsd: add(run.costUsd, usage.cost_usd),
      },
    });
    const card = run.cardId && (await ctx.db.card.findUnique({ where: { id: run.cardId } }));
    if (card) await noteOnCard(ctx, card, { event: "usage", payload: usage, runId });
    await recordUsage(ctx, card || null, run, usage);
    return {};
  },
});

export const askForRun = write({
  summary: "Put an agent's request for permission to a person",
  route: "POST /runners/{runner_id}/runs/{run_id}/asks",
  access: ["supervise"],
  input: ownRunRef.extend({ title: z.string().max(1000), detail: field.body }),
  output: z.object({ ask_id: z.int() }),
  async run(ctx, { title, detail, ...ref }) {
    const errand = await loadOwnErrand(ctx, ref);
    if (errand) {
      const page = await errand.subject.brief(ctx, errand.run);
      return { ask_id: await openErrandAsk(ctx, errand.run, page, { title, detail }) };
    }
    const { run, card } = await loadOwnOpenRun(ctx, ref);
    return { ask_id: await openAsk(ctx, card, run.id, { title, detail }) };
  },
});

export const holdForRun = write({
  summary: "Hold a card that cannot start until someone acts. It costs no attempt",
  route: "POST /runners/{runner_id}/runs/{run_id}/hold",
  access: ["supervise"],
  input: ownRunRef.extend({ reason: field.requiredNote }),
  output: z.object({}),
  async run(ctx, { reason, ...ref }) {
    const { card } = await loadOwnOpenRun(ctx, ref);
    await moveCard(ctx, card, {
      move: "block",
      to: "blocked",
      event: "blocked",
      payload: { reason, kind: "capability" },
      ending: { outcome: "blocked", error: reason },
      set: { holdKind: "capability", holdReason: reason, holdClearer: "orchestrator", attempts: card.attempts },
    });
    return {};
  },
});
