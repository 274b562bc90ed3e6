import { isRefusal, type Refusal } from "@/lib/model/errors";
import { epoch } from "@/lib/model/time";
import type { PatchBrief, PatchStatus, PatchView } from "@/lib/model/views/patches";
import type { Context } from "@/lib/platform/context";
import type { Patch } from "@/lib/platform/db";
import { hasChanged, requireWritable } from "./rules";
import { type PatchRow, visiblePatches } from "./store";
import { splitTarget } from "./targets";
import { addsHiddenCharacters } from "./text";

export function toPatchBrief(patch: Omit<PatchRow, "diff">): PatchBrief {
  return {
    id: patch.id,
    target: patch.target,
    status: patch.status as PatchStatus,
    hash: patch.hash,
    board: patch.boardSlug,
    tenant: patch.tenant,
    task_id: patch.cardId,
    conversation: patch.conversationId,
    reason: patch.reason,
    reach: reachOf(patch),
    proposed_by: patch.proposedBy,
    created_at: epoch(patch.createdAt),
    decided_by: patch.decidedBy,
    decided_at: epoch(patch.decidedAt),
    reverted_by: patch.revertedBy,
    reverted_at: epoch(patch.revertedAt),
    note: patch.note,
  };
}

function reachOf({ target, tenant, boardSlug }: Pick<Patch, "target" | "tenant" | "boardSlug">): string {
  const { kind } = splitTarget(target);
  if (kind === "skill") return "Workers of every board and tenant";
  if (kind === "config") return "Whatever reads this file on the server";
  return tenant === null ? `Every worker on the board ${boardSlug}` : `The workers of the tenant ${tenant} only`;
}

export async function toPatchView(ctx: Context, patch: Patch): Promise<PatchView> {
  return {
    ...toPatchBrief(patch),
    diff: patch.diff,
    ...(await standingOf(ctx, patch)),
    hidden_characters: addsHiddenCharacters(patch.diff),
  };
}

async function standingOf(ctx: Context, patch: Patch): Promise<Pick<PatchView, "obstacle" | "file_changed">> {
  if (patch.status !== "open" && patch.status !== "applied") return { obstacle: null, file_changed: false };
  const direction = patch.status === "open" ? "apply" : "revert";
  const refusal = await requireWritable(ctx, patch, direction).catch(keepRefusal);
  // The first rule that fails hides the others, and every reader should learn of this one.
  const changed = refusal && (await hasChanged(ctx, patch, direction).catch(keepRefusal));
  return { obstacle: refusal?.message ?? null, file_changed: changed === true };
}

function keepRefusal(error: unknown): Refusal {
  if (isRefusal(error)) return error;
  throw error;
}

export async function patchesOfCard(ctx: Context, cardId: string): Promise<PatchView[]> {
  const where = { cardId, status: { not: "superseded" }, ...(await visiblePatches(ctx)) };
  const views: PatchView[] = [];
  for (const patch of await ctx.db.patch.findMany({ where, orderBy: { id: "asc" } })) {
    views.push(await toPatchView(ctx, patch));
  }
  return views;
}
