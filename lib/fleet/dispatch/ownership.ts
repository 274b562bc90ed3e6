import { z } from "zod";
import { type CardRow, loadCard } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import type { Context } from "@/lib/platform/context";
import type { Board, Run, Runner } from "@/lib/platform/db";
import type { ErrandSubject } from "@/lib/runs/errands";
import { errandSubjectOf } from "./errands";

export const runnerRef = z.strictObject({ runner_id: field.label });
export const ownRunRef = runnerRef.extend({ run_id: field.rowId });
type OwnRunRef = z.output<typeof ownRunRef>;

export async function loadRunner(ctx: Context, id: string): Promise<Runner> {
  const runner = await ctx.db.direct.one("Runner", { id });
  if (!runner || runner.host !== ctx.actor.host)
    throw new Refusal("not_found", `There is no runner ${id} on this host.`);
  return runner;
}

/** A runner whose run was taken over is refused like any other superseded writer. */
export async function loadOwnRun(ctx: Context, { runner_id, run_id }: OwnRunRef): Promise<Run> {
  const run = await ctx.db.direct.one("Run", { id: run_id });
  if (!run || run.runnerId !== runner_id || run.host !== ctx.actor.host) {
    throw new Refusal("conflict", `Run ${run_id} does not belong to runner ${runner_id}.`);
  }
  return run;
}

export async function loadOwnOpenRun(ctx: Context, ref: OwnRunRef): Promise<{ run: Run; card: CardRow; board: Board }> {
  const run = await loadOwnRun(ctx, ref);
  if (run.endedAt || run.cardId === null) throw new Refusal("conflict", `Run ${run.id} has ended (${run.outcome}).`);
  const card = await loadCard(ctx, { id: run.cardId });
  return { run, card, board: await ctx.db.direct.get("Board", { slug: card.boardSlug }) };
}

/** Null for a card's run, which the caller goes on to load as such. */
export async function loadOwnErrand(
  ctx: Context,
  ref: OwnRunRef,
): Promise<{ run: Run; subject: ErrandSubject } | null> {
  const run = await loadOwnRun(ctx, ref);
  const subject = errandSubjectOf(run);
  if (subject && run.endedAt) throw new Refusal("conflict", `Run ${run.id} has ended (${run.outcome}).`);
  return subject && { run, subject };
}

/** A card's run on this host, whichever runner had it, and whether or not it has ended. */
export async function loadHostRun(ctx: Context, id: number): Promise<{ run: Run; card: CardRow }> {
  const run = await ctx.db.run.findUnique({ where: { id } });
  if (!run || run.host !== ctx.actor.host || run.cardId === null || run.outside) {
    throw new Refusal("not_found", `This host has had no run ${id} of a card.`);
  }
  return { run, card: await loadCard(ctx, { id: run.cardId }) };
}
