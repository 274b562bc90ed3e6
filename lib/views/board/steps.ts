import { z } from "zod";
import * as field from "@/lib/model/fields";
import { stepsView } from "@/lib/model/views/steps";
import { read } from "@/lib/platform/context";
import { serveEvents } from "@/lib/platform/events";
import { RunLog, readTurns } from "@/lib/platform/run-logs";
import { waitingHandoff } from "@/lib/review/checks";
import { loadVisibleRun, toHandoffView, toRunView } from "@/lib/runs";

export const showRunSteps = read({
  summary: "Show a run with its turns, tool calls, gates and verdicts",
  route: "GET /runs/{run_id}/steps",
  access: ["read"],
  input: z.strictObject({ run_id: field.rowId }),
  output: stepsView,
  async run(ctx, { run_id }) {
    const run = await loadVisibleRun(ctx, run_id);
    const seen = { run: toRunView(run), ...readTurns(new RunLog(ctx.app.home, run), run.turns) };
    const card = run.cardId && (await ctx.db.card.findUnique({ where: { id: run.cardId } }));
    if (!card) return { ...seen, gates: [], verdicts: [] };

    // Gates and verdicts come from what Muster stored, since a worker can print anything.
    const where = { cardId: card.id, runId: run.id };
    const handoffs = (await ctx.db.handoff.findMany({ where, orderBy: { id: "asc" } })).map(toHandoffView);
    const waiting = card.currentRunId === run.id ? await waitingHandoff(ctx, card) : null;
    const judged = await ctx.db.event.findMany({ where: { ...where, kind: "judged" }, orderBy: { id: "asc" } });
    return {
      ...seen,
      gates: [...handoffs.filter(({ kind }) => kind !== "amendment"), waiting]
        .flatMap((handoff) => handoff?.checks ?? [])
        .filter((check) => check.gate),
      verdicts: stepsView.shape.verdicts.parse(
        (await serveEvents(ctx, judged)).map(({ id, payload }) => ({ ...payload, id })),
      ),
    };
  },
});
