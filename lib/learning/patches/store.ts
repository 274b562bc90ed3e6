import { resolveAttention } from "@/lib/cards/attention";
import { boundTenant } from "@/lib/learning/memory";
import { Refusal } from "@/lib/model/errors";
import type { PatchStatus } from "@/lib/model/views/patches";
import { boardScope, type Context, type WriteContext } from "@/lib/platform/context";
import type { Patch, Prisma } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";

export type PatchRow = Omit<Patch, "before" | "after">;
export const NO_CONTENT = { before: true, after: true } as const;

/** A worker sees the patches of its own tenant, and one with no tenant sees no tenant's. */
export async function visiblePatches(ctx: Context, board?: string): Promise<Prisma.PatchWhereInput> {
  return { ...boardScope(ctx.actor, board), tenant: await boundTenant(ctx) };
}

export async function loadPatch(ctx: Context, id: number): Promise<Patch> {
  const patch = await ctx.db.patch.findFirst({ where: { id, ...(await visiblePatches(ctx)) } });
  if (!patch) throw new Refusal("not_found", `There is no patch ${id}.`);
  return patch;
}

/** Those that wait for a decision on a card, or are in the middle of one. */
export async function pendingPatches(ctx: Context, cardId: string): Promise<Pick<Patch, "id" | "hash" | "status">[]> {
  const status = ["open", "applying"];
  if (!(await ctx.db.direct.has("Patch", { cardId, status }))) return [];
  return ctx.db.patch.findMany({
    where: { cardId, status: { in: status } },
    select: { id: true, hash: true, status: true },
    orderBy: { id: "asc" },
  });
}

export function attentionKey(id: number): string {
  return `patch:${id}`;
}

export function notePatch(
  ctx: WriteContext,
  { id, target, hash, boardSlug, cardId }: Pick<Patch, "id" | "target" | "hash" | "boardSlug" | "cardId">,
  kind: "proposed" | "failed" | Exclude<PatchStatus, "open" | "applying" | "reverting">,
): Promise<void> {
  const runId = ctx.actor.run?.id;
  return appendEvent(ctx, { kind: `patch_${kind}`, boardSlug, cardId, runId, payload: { patch: id, target, hash } });
}

/** Ends open patches without writing them. */
export async function closePatches(
  ctx: WriteContext,
  where: Prisma.PatchWhereInput,
  status: Extract<PatchStatus, "declined" | "superseded" | "dropped">,
  note?: string,
): Promise<void> {
  for (const patch of await ctx.db.patch.findMany({ where: { ...where, status: "open" }, omit: NO_CONTENT })) {
    const data = { status, note: note ?? null, decidedBy: ctx.actor.name, decidedAt: ctx.now };
    await ctx.db.patch.updateMany({ where: { id: patch.id }, data });
    await resolveAttention(ctx, attentionKey(patch.id));
    await notePatch(ctx, patch, status);
  }
}
