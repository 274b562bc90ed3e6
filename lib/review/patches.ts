import { loadOpenCard, standingOn } from "@/lib/cards";
import { beginWrite, finishWrites, pendingPatches, requireWritable } from "@/lib/learning/patches";
import { Refusal } from "@/lib/model/errors";
import { plural } from "@/lib/model/format";
import type { Seen } from "@/lib/model/seen";
import {
  type Context,
  forbid,
  inReadTransaction,
  inWriteTransaction,
  requireAsSeen,
  type TaskContext,
} from "@/lib/platform/context";
import type { Patch } from "@/lib/platform/db";
import { requireApprovable, type Subject } from "./may-approve";
import { decisionGuard } from "./under-review";

interface Decision {
  id: string;
  board?: string;
  hash?: string;
  run_id?: number;
  seen?: Seen;
}

/**
 * The patches that this approval would write. A hand-off's hash covers them, so an approval without a hash writes none.
 */
async function approvedPatches(ctx: Context, { hash, run_id, seen, ...ref }: Decision): Promise<Patch[]> {
  const subject = await loadOpenCard(ctx, ref);
  const patches = await ctx.db.patch.findMany({ where: { cardId: subject.card.id, status: "open" } });
  if (patches.length === 0) return [];
  // Files are written before the approval's own transaction, whose guard would come too late for them.
  await requireAsSeen(ctx, decisionGuard, { ...ref, hash }, seen);
  await standingOn(ctx, subject.card, run_id);
  await requireApprovable(ctx, subject, hash);
  if (hash === undefined || ctx.actor.kind !== "person") await requireNoPatches(ctx, subject.card.id);
  for (const patch of patches) await requireWritable(ctx, patch, "apply");
  return patches;
}

/** Every rule of an approval and of the patches that it writes, for someone who has read the hand-off in force. */
export async function requireMayApprove(ctx: Context, subject: Subject): Promise<void> {
  await standingOn(ctx, subject.card);
  const { hash } = await requireApprovable(ctx, subject);
  await approvedPatches(ctx, { id: subject.card.id, hash });
}

/** Whether there is anything to write. Refuses what `writePatches` would. */
export function checkPatches(outer: TaskContext, decision: Decision): Promise<boolean> {
  return inReadTransaction(outer, async (ctx) => (await approvedPatches(ctx, decision)).length > 0);
}

/** Call this before the card is moved, so that the children which the move releases find the files written. */
export async function writePatches(outer: TaskContext, decision: Decision): Promise<void> {
  const ids = await inWriteTransaction(outer, async (ctx) => {
    const patches = await approvedPatches(ctx, decision);
    for (const patch of patches) await beginWrite(ctx, patch, "apply");
    return patches.map(({ id }) => id);
  });
  await finishWrites(outer.app, ids);
}

export async function requireNoPatches(ctx: Context, id: string): Promise<void> {
  const { length } = await pendingPatches(ctx, id);
  if (length === 0) return;
  const proposes = `${id} proposes ${plural(length, "change")} to skills, memory or config`;
  if (ctx.actor.kind !== "person") throw forbid(`${proposes}, so only a person can approve it.`);
  throw new Refusal(
    "conflict",
    `${proposes}. Read the diff on the review screen or with \`muster show ${id}\`, and approve with that hand-off's hash.`,
    { field: "hash", flag: "--hash" },
  );
}
