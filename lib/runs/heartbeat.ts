import { z } from "zod";
import { loadOpenCard, noteOnCard, standingOn } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { addSeconds } from "@/lib/model/time";
import { runView } from "@/lib/model/views/history";
import { forbid, write } from "@/lib/platform/context";
import { toRunView } from "./list";

export const heartbeatCard = write({
  summary: "Say that a run is alive, and renew its claim",
  route: "POST /boards/{board}/cards/{id}/heartbeat",
  access: ["report", "route", "tend", "approve"],
  guard: { field: "run_id" },
  input: z.strictObject({ ...field.cardRef, ...field.runGuard, note: field.note.optional() }),
  output: runView,
  async run(ctx, { note, run_id, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    const { run, isWorker } = await standingOn(ctx, card, run_id);
    if (!run) throw new Refusal("conflict", `${card.id} is ${card.status}, so it has no run to keep alive.`);
    if (!isWorker)
      throw forbid(`Run ${run.id} of ${card.id} belongs to ${run.claimedBy}; only its worker can heartbeat it.`);
    // A supervised run's lease is its runner's to renew.
    const leaseExpiresAt = run.host === null ? addSeconds(ctx.now, run.leaseSeconds ?? 0) : undefined;
    const updated = await ctx.db.run.update({
      where: { id: run.id },
      data: { lastHeartbeatAt: ctx.now, leaseExpiresAt, note: note || undefined },
    });
    if (note && note !== run.note)
      await noteOnCard(ctx, card, { event: "heartbeat", payload: { note }, runId: run.id });
    return toRunView(updated);
  },
});
