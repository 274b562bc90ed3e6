import { z } from "zod";
import { creditedTo, loadCard } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip } from "@/lib/model/format";
import { runJson } from "@/lib/model/json-columns";
import { OUTCOMES, type Phase } from "@/lib/model/outcomes";
import { epoch } from "@/lib/model/time";
import { type RunView, runView } from "@/lib/model/views/history";
import { boardScope, type Context, read } from "@/lib/platform/context";
import type { Card, Run } from "@/lib/platform/db";

export const listCardRuns = read({
  summary: "List a card's runs, oldest first",
  route: "GET /boards/{board}/cards/{id}/runs",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: z.array(runView),
  async run(ctx, ref) {
    const card = await loadCard(ctx, ref);
    return (await ctx.db.run.findMany({ where: { cardId: card.id }, orderBy: { id: "asc" } })).map(toRunView);
  },
});

const moment = z.int().min(-1e11).max(1e12);

export const listRuns = read({
  summary: "List runs over all cards, newest first, with their texts shortened",
  route: "GET /runs",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    lane: field.name.optional().describe("Only what this lane or person ran"),
    outcome: z.enum([...OUTCOMES, "running"]).optional(),
    since: moment.optional().describe("Started at or after this, in seconds since the epoch"),
    until: moment.optional().describe("Started before this"),
    before: field.rowId.optional().describe("The id of the last run of the page before"),
    limit: z.int().min(1).max(500).default(50),
  }),
  output: z.array(
    runView.extend({
      title: z.string().nullable(),
      job_id: z.string().nullable(),
      conversation_id: z.string().nullable(),
      landing_of: z.string().nullable().describe("For a landing, the card whose work it lands"),
    }),
  ),
  async run(ctx, { board, lane, outcome, since, until, before, limit }) {
    const last = before === undefined ? undefined : await loadListedRun(ctx, before);
    const runs = await ctx.db.run.findMany({
      where: {
        ...visibleRuns(ctx, board),
        ...(outcome === "running" ? { releasedAt: null, endedAt: null } : { outcome }),
        ...(lane && (await creditedTo(ctx, lane))),
        startedAt: { gte: dateOf(since), lt: dateOf(until), lte: last?.startedAt },
        ...(last && { NOT: { startedAt: last.startedAt, id: { gte: last.id } } }),
      },
      include: { card: { select: { title: true, hiddenAt: true } } },
      // Every index that a filter can use has this order.
      orderBy: [{ startedAt: "desc" }, { id: "desc" }],
      take: limit,
    });
    const landed = await cardsLandedBy(ctx, runs);
    return runs.map((run) => {
      const landedCard = run.subject === "landing" ? landed.get(run.claimedByKey) : undefined;
      const card = run.card ?? landedCard;
      const texts = card?.hiddenAt
        ? { summary: null, error: null, note: null }
        : { summary: run.summary && clip(run.summary, 500) };
      return {
        ...toRunView({ ...run, metadata: null, ...texts }),
        title: card ? (card.hiddenAt ? null : card.title) : run.claimedBy,
        job_id: run.subject === "job" ? run.claimedByKey.replace(/^job:/, "") : null,
        conversation_id: run.subject === "conversation" ? run.subjectId : null,
        landing_of: landedCard?.id ?? null,
      };
    });
  },
});

/** By the key under which each landing was claimed. */
async function cardsLandedBy(ctx: Context, runs: Run[]): Promise<Map<string, Pick<Card, "id" | "title" | "hiddenAt">>> {
  const ids = runs.flatMap((run) => (run.subject === "landing" ? run.claimedByKey.replace(/^landing:/, "") : []));
  const cards = ids.length === 0 ? [] : await ctx.db.direct.all("Card", { id: ids }, ["id", "title", "hiddenAt"]);
  return new Map(cards.map((card) => [`landing:${card.id}`, card]));
}

/** The run of a hidden card is listed, for what it cost, but nothing that it said is served. */
export async function loadVisibleRun(ctx: Context, id: number): Promise<Run> {
  const run = await loadListedRun(ctx, id);
  const cardId = run.subject === "landing" ? run.claimedByKey.replace(/^landing:/, "") : run.cardId;
  if (cardId !== null && (await ctx.db.direct.has("Card", { id: cardId, hiddenAt: { gte: new Date(0) } }))) {
    throw new Refusal("not_found", `There is no run ${id}.`);
  }
  return run;
}

async function loadListedRun(ctx: Context, id: number): Promise<Run> {
  const run = await ctx.db.run.findFirst({ where: { id, ...visibleRuns(ctx) } });
  if (!run) throw new Refusal("not_found", `There is no run ${id}.`);
  return run;
}

function visibleRuns(
  { actor }: Context,
  board?: string,
): ReturnType<typeof boardScope> & { card?: { tenant: string | null } } {
  return { ...boardScope(actor, board), ...(actor.tenant !== undefined && { card: { tenant: actor.tenant } }) };
}

function dateOf(seconds?: number): Date | undefined {
  return seconds === undefined ? undefined : new Date(seconds * 1000);
}

export function toRunView(run: Run): RunView {
  return {
    id: run.id,
    profile: run.lane,
    step_key: null,
    status: run.status,
    outcome: run.outcome,
    summary: run.summary,
    error: run.error,
    metadata: runJson.metadata.read(run),
    worker_pid: run.releasedAt ? null : run.workerPid,
    started_at: epoch(run.startedAt),
    ended_at: epoch(run.endedAt),
    board: run.boardSlug,
    task_id: run.cardId,
    phase: run.phase as Phase | null,
    turns: run.turns,
    claimed_by: run.claimedBy,
    host: run.host,
    note: run.note,
    last_heartbeat_at: epoch(run.lastHeartbeatAt),
    lease_expires_at: epoch(run.leaseExpiresAt),
    model: run.model,
    input_tokens: run.inputTokens,
    output_tokens: run.outputTokens,
    cached_tokens: run.cachedTokens,
    cost_usd: run.costUsd,
    confinement: runJson.confinement.read(run),
    stopping: run.endedAt !== null && run.releasedAt === null,
  };
}
