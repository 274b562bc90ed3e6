import { loadOpenBoard } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import { type Context, forbid, requirePermission } from "@/lib/platform/context";
import type { Patch } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/system/random";
import { readPlace } from "./files";
import type { PatchRow } from "./store";
import { placeOf, splitTarget } from "./targets";

export type Direction = "apply" | "revert";

export function hashOf(content: Uint8Array | null): string | null {
  return content && sha256(content);
}

/** Every rule of writing a patch, or of taking it back. */
export async function requireWritable(ctx: Context, patch: Patch, direction: Direction): Promise<void> {
  const { actor } = ctx;
  const action = direction === "apply" ? "approve" : "revert";
  requirePermission(actor, ["approve"], `${action} a patch`);
  if (actor.kind !== "person") throw forbid(`Only a person can ${action} a patch to ${patch.target}.`);
  if (splitTarget(patch.target).kind !== "memory" && (actor.boards !== null || actor.tenant !== undefined)) {
    throw forbid(`${patch.target} lies outside any one board, so only a reviewer of every board can ${action} this.`);
  }
  await loadOpenBoard(ctx, patch.boardSlug);
  if (patch.status !== (direction === "apply" ? "open" : "applied")) {
    throw new Refusal("conflict", `Patch ${patch.id} is ${patch.status}, so there is nothing to ${action}.`);
  }
  if (direction === "apply") await requireIndependent(ctx, patch);
  if (await hasChanged(ctx, patch, direction)) throw changed(patch, direction);
}

export async function hasChanged(ctx: Context, patch: Patch, direction: Direction): Promise<boolean> {
  return hashOf(readPlace(await placeOf(ctx, patch))) !== hashOf(direction === "apply" ? patch.before : patch.after);
}

async function requireIndependent({ actor, db }: Context, { id, cardId, proposedByKey }: PatchRow): Promise<void> {
  if (proposedByKey === actor.key)
    throw forbid(`${actor.name} proposed patch ${id}, so another reviewer must approve it.`);
  if (cardId === null) return;
  if ((await db.handoff.count({ where: { cardId, submittedByKey: actor.key } })) > 0) {
    throw forbid(`${actor.name} submitted a hand-off for ${cardId}, so another reviewer must approve its patches.`);
  }
  const card = await db.card.findUnique({ where: { id: cardId }, select: { status: true, queue: true } });
  if (card?.status !== "review" && !(card?.status === "running" && card.queue === "review")) {
    throw new Refusal("conflict", `Patch ${id} waits until its card, ${cardId}, is in review.`);
  }
}

export function changed({ id, target }: PatchRow, direction: Direction): Refusal {
  return new Refusal(
    "conflict",
    direction === "apply"
      ? `${target} has changed since patch ${id} was proposed. Decline the patch, or ask for a new one.`
      : `${target} has changed since patch ${id} was written. Revert the later change first, or edit the file.`,
  );
}
