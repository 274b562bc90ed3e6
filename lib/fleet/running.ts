import { z } from "zod";
import { VITAL_COLUMNS, withVitals } from "@/lib/cards";
import * as field from "@/lib/model/fields";
import type { Phase } from "@/lib/model/outcomes";
import { epoch } from "@/lib/model/time";
import type { SpendView } from "@/lib/model/views/budget";
import { type RunningView, runningView } from "@/lib/model/views/running";
import { boardScope, read } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";

const USAGE = { inputTokens: true, cachedTokens: true, outputTokens: true, costUsd: true } as const;

export const listRunning = read({
  summary: "List every live run, oldest first, with its host, spend and last sign of life",
  route: "GET /fleet/running",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug.optional() }),
  output: z.array(runningView),
  async run(ctx, { board }) {
    const runs = await ctx.db.run.findMany({
      where: { releasedAt: null, ...boardScope(ctx.actor, board) },
      select: { ...VITAL_COLUMNS, ...USAGE, subjectId: true, lane: true, claimedBy: true, host: true },
    });
    const ids = runs.flatMap((run) => cardOf(run) ?? []);
    const cards = await ctx.db.direct.all("Card", { id: ids }, ["id", "title", "hiddenAt"]);
    const byId = new Map<string | null, (typeof cards)[number]>(cards.map((card) => [card.id, card]));
    const listed = (await withVitals(ctx, runs)).map((run): RunningView => {
      const card = byId.get(cardOf(run));
      const atWork = run.asking !== undefined ? "asking" : run.silentSince ? "silent" : (run.phase as Phase);
      return {
        run_id: run.id,
        subject: run.subject as RunningView["subject"],
        board: run.boardSlug,
        title: card?.hiddenAt ? null : (card?.title ?? run.claimedBy),
        task_id: card?.id ?? null,
        job_id: run.subject === "job" ? run.claimedByKey.replace(/^job:/, "") : null,
        conversation_id: run.subject === "conversation" ? run.subjectId : null,
        by: run.subject === "card" ? run.claimedBy : run.lane,
        host: run.host,
        state: run.phase === null ? "stopping" : atWork,
        activity: card?.hiddenAt ? null : (run.asking ?? run.line),
        started_at: epoch(run.startedAt),
        last_sign_at: run.lastSignAt,
        spend: spendOf(run),
      };
    });
    return listed.sort((a, b) => a.run_id - b.run_id);
  },
});

function cardOf({ subject, cardId, claimedByKey }: Pick<Run, "subject" | "cardId" | "claimedByKey">): string | null {
  return subject === "landing" ? claimedByKey.replace(/^landing:/, "") : cardId;
}

function spendOf({ inputTokens, cachedTokens, outputTokens, costUsd }: Pick<Run, keyof typeof USAGE>): SpendView {
  const tokens = (inputTokens ?? 0) + (cachedTokens ?? 0) + (outputTokens ?? 0);
  return { tokens: tokens || null, cost_usd: costUsd, priced_usd: costUsd ?? 0 };
}
