import { z } from "zod";
import { loadOpenBoard } from "@/lib/cards/boards";
import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { type PatchView, patchView } from "@/lib/model/views/patches";
import {
  forbid,
  inReadTransaction,
  inWriteTransaction,
  type SeenGuard,
  type TaskContext,
  task,
  write,
} from "@/lib/platform/context";
import type { Direction } from "./rules";
import { closePatches, loadPatch } from "./store";
import { toPatchView } from "./view";
import { beginWrite, finishWrites } from "./write";

const SHORT_HASH = 7;
const patchRef = z.strictObject({ patch: field.rowId.describe("The patch's number") });

const patchGuard: SeenGuard<{ patch: number }> = {
  async look(ctx, { patch }) {
    return { subject: `Patch ${patch}`, facts: await toPatchView(ctx, await loadPatch(ctx, patch)) };
  },
  says: { status: ({ saw, now }) => `it was ${saw}, and is now ${now}` },
};

export const approvePatch = task({
  summary: "Approve a patch, which writes its file",
  route: "POST /patches/{patch}/approve",
  access: ["approve"],
  input: patchRef.extend({ hash: field.label.describe("Of the patch that was read, or its first 7 digits or more") }),
  guard: { field: "hash" },
  output: patchView,
  run: (ctx, { patch, hash }) => decide(ctx, patch, "apply", hash),
});

export const revertPatch = task({
  summary: "Revert a patch, which puts its file back as it was",
  route: "POST /patches/{patch}/revert",
  access: ["approve"],
  input: patchRef,
  guard: patchGuard,
  output: patchView,
  run: (ctx, { patch }) => decide(ctx, patch, "revert"),
});

async function decide(outer: TaskContext, id: number, direction: Direction, hash?: string): Promise<PatchView> {
  const begun = await inWriteTransaction(outer, async (ctx) => {
    const patch = await loadPatch(ctx, id);
    if (hash !== undefined && !(hash.length >= SHORT_HASH && patch.hash.startsWith(hash))) {
      throw new Refusal("conflict", `${hash} is not the hash of patch ${id}. Read the patch again.`, { field: "hash" });
    }
    const [done, by] = direction === "apply" ? ["applied", patch.decidedBy] : ["reverted", patch.revertedBy];
    const isRepeat = patch.status === done && ctx.actor.kind === "person" && by === ctx.actor.name;
    if (!isRepeat) await beginWrite(ctx, patch, direction);
    return !isRepeat;
  });
  if (begun) await finishWrites(outer.app, [id]);
  return inReadTransaction(outer, async (ctx) => toPatchView(ctx, await loadPatch(ctx, id)));
}

export const declinePatch = write({
  summary: "Decline a patch, or withdraw one's own",
  route: "POST /patches/{patch}/decline",
  access: ["review", "comment"],
  input: patchRef.extend({
    reason: field.note.max(4000, "is over the limit of 4,000 characters").optional().describe("Kept with the patch"),
  }),
  guard: patchGuard,
  output: patchView,
  async run(ctx, { patch: id, reason }) {
    const { actor } = ctx;
    const patch = await loadPatch(ctx, id);
    await loadOpenBoard(ctx, patch.boardSlug);
    const isOwn = patch.proposedByKey === actor.key && patch.cardId === (actor.run?.cardId ?? null);
    if (!isOwn && (actor.kind === "run" || !can(actor, "review"))) {
      throw forbid(`Only a person who reviews, or its proposer, can decline patch ${id}.`);
    }
    if (patch.status !== "open") throw new Refusal("conflict", `Patch ${id} is ${patch.status} already.`);
    await closePatches(ctx, { id }, "declined", reason);
    return toPatchView(ctx, await loadPatch(ctx, id));
  },
});
