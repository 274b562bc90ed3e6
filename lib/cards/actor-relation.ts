import { type Actor, can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { type Context, FENCE_MESSAGE, forbid, requirePermission } from "@/lib/platform/context";
import type { Card, Run } from "@/lib/platform/db";

export interface Standing {
  /** The card's open run. */
  run: Run | null;
  /** The actor is the one doing that run. */
  isWorker: boolean;
}

/** The actor's relation to a card's open run. Refuses an actor who names a run that is no longer the open one. */
export async function standingOn(ctx: Context, card: Card, expectedRunId?: number): Promise<Standing> {
  if (expectedRunId !== undefined && expectedRunId !== card.currentRunId) {
    const now = card.currentRunId === null ? `the card is ${card.status}` : `run ${card.currentRunId} has the card now`;
    throw new Refusal(
      "conflict",
      `Run ${expectedRunId} is not the open run of ${card.id}: ${now}. Nothing was changed.`,
    );
  }
  if (card.currentRunId === null) return { run: null, isWorker: false };
  const run = await ctx.db.direct.get("Run", { id: card.currentRunId });
  if (ctx.actor.run?.id === run.id && !can(ctx.actor, "report")) throw forbid(FENCE_MESSAGE);
  return { run, isWorker: isWorkerOf(ctx.actor, run) };
}

export function isWorkerOf(actor: Actor, run: Run): boolean {
  // A run's token bears its claimer's key, but speaks for none of that claimer's other runs.
  return actor.run ? actor.run.id === run.id : run.host === null && run.claimedByKey === actor.key;
}

/** A worker that has handed off cannot end its run in another way, which would throw the hand-off away. */
export function requireNoSubmission({ run, isWorker }: Standing): void {
  if (!isWorker || !run?.submission) return;
  throw new Refusal(
    "conflict",
    `Run ${run.id} has already submitted its hand-off. End your turn, and it will be checked.`,
  );
}

/** Orchestrators may work any card. Anyone else but a viewer may work a card that is assigned to them by name. */
export function mayWork(actor: Actor, card: Card): boolean {
  return can(actor, "route") || (actor.kind === "person" && can(actor, "comment") && card.assignee === actor.name);
}

export function isRequester(actor: Actor, card: Card): boolean {
  return can(actor, "tend") && actor.personId !== undefined && actor.personId === card.requesterId;
}

export function requireRequesterOrRouter(actor: Actor, card: Card, verb: string): void {
  if (!isRequester(actor, card)) requirePermission(actor, ["route"], `${verb} a card that someone else asked for`);
}
