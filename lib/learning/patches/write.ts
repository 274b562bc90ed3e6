import { resolveAttention } from "@/lib/cards/attention";
import { attempt, flagKey, noteVersion, toSkillText } from "@/lib/learning/skills";
import { SYSTEM } from "@/lib/model/access";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { type App, inWriteTransaction, type WriteContext } from "@/lib/platform/context";
import type { Patch } from "@/lib/platform/db";
import { readPlace, writePlace } from "./files";
import { changed, type Direction, hashOf, requireWritable } from "./rules";
import { attentionKey, closePatches, notePatch } from "./store";
import { placeOf, splitTarget } from "./targets";

const UNDER_WAY = { status: { in: ["applying", "reverting"] } };

/**
 * A file and a row cannot commit together. So the decision commits first, here, and `finishWrites` then brings the
 * file into line with it. Wherever a crash falls, the next pass ends what was begun, and no file is ever changed
 * without its record.
 */
export async function beginWrite(ctx: WriteContext, patch: Patch, direction: Direction): Promise<void> {
  await requireWritable(ctx, patch, direction);
  const data =
    direction === "apply"
      ? { status: "applying", decidedBy: ctx.actor.name, decidedAt: ctx.now }
      : { status: "reverting", revertedBy: ctx.actor.name, revertedAt: ctx.now };
  await ctx.db.patch.updateMany({ where: { id: patch.id }, data: { ...data, note: null } });
}

/** Writes every patch that has been decided. Refuses if one of those `awaited` could not be written. */
export async function finishWrites(app: App, awaited: number[] = []): Promise<void> {
  const anyUnderWay = await app.database.read((db) => db.direct.has("Patch", { status: UNDER_WAY.status.in }));
  if (awaited.length === 0 && !anyUnderWay) return;
  const failed = await inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    const groups = new Map<string | number, Patch[]>();
    for (const patch of await ctx.db.patch.findMany({ where: UNDER_WAY, orderBy: { id: "asc" } })) {
      const key = (patch.status === "applying" && patch.cardId) || patch.id;
      groups.set(key, [...(groups.get(key) ?? []), patch]);
    }
    for (const patches of groups.values()) await finishTogether(ctx, patches);
    return ctx.db.patch.findFirst({ where: { id: { in: awaited }, note: { not: null } }, select: { note: true } });
  });
  if (failed?.note) throw new Refusal("conflict", failed.note);
}

/** A card's patches may need each other, so if one cannot be written, those before it are put back. */
async function finishTogether(ctx: WriteContext, patches: Patch[]): Promise<void> {
  const written: Patch[] = [];
  try {
    for (const patch of patches) {
      await rewrite(ctx, patch, directionOf(patch));
      written.unshift(patch);
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const stuck = await putBack(ctx, written);
    for (const patch of patches) {
      if (stuck.includes(patch)) await recordWritten(asDecider(ctx, patch), patch);
      else await recordFailure(asDecider(ctx, patch), patch, error.message);
    }
    return;
  }
  for (const patch of patches) await recordWritten(asDecider(ctx, patch), patch);
}

/** Gives those that could not be put back, which must then be recorded as written. */
async function putBack(ctx: WriteContext, written: Patch[]): Promise<Patch[]> {
  const stuck: Patch[] = [];
  for (const patch of written) {
    try {
      await rewrite(ctx, patch, "revert");
    } catch (error) {
      if (!isRefusal(error)) throw error;
      stuck.push(patch);
    }
  }
  return stuck;
}

async function rewrite(ctx: WriteContext, patch: Patch, direction: Direction): Promise<void> {
  const [from, to] = contentsOf(patch, direction);
  const place = await placeOf(ctx, patch);
  const found = hashOf(readPlace(place));
  if (found === hashOf(from)) writePlace(place, to);
  else if (found !== hashOf(to)) throw changed(patch, direction);
}

async function recordWritten(ctx: WriteContext, patch: Patch): Promise<void> {
  const direction = directionOf(patch);
  const status = direction === "apply" ? "applied" : "reverted";
  await ctx.db.patch.updateMany({ where: { id: patch.id }, data: { status } });
  await resolveAttention(ctx, attentionKey(patch.id));
  await notePatch(ctx, patch, status);
  const { kind, name: skill } = splitTarget(patch.target);
  if (kind !== "skill") return;
  // The file is written by now, so bytes that are not text must not keep that from being recorded.
  const [from, to] = contentsOf(patch, direction).map((bytes) => bytes && attempt(() => toSkillText(skill, bytes)));
  if (from) await noteVersion(ctx, from);
  if (to) await noteVersion(ctx, to, direction === "apply" ? patch.id : undefined);
  else await resolveAttention(ctx, flagKey(skill));
}

async function recordFailure(ctx: WriteContext, patch: Patch, note: string): Promise<void> {
  const where = { id: patch.id };
  const undone =
    directionOf(patch) === "apply"
      ? { status: "open", decidedBy: null, decidedAt: null }
      : { status: "applied", revertedBy: null, revertedAt: null };
  await ctx.db.patch.updateMany({ where, data: { ...undone, note } });
  await notePatch(ctx, patch, "failed");
  const { cardId: id } = patch;
  if (id && (await ctx.db.card.count({ where: { id, status: "archived" } }))) await closePatches(ctx, where, "dropped");
}

function directionOf({ status }: Patch): Direction {
  return status === "applying" ? "apply" : "revert";
}

function contentsOf({ before, after }: Patch, direction: Direction): [from: Uint8Array | null, to: Uint8Array | null] {
  return direction === "apply" ? [before, after] : [after, before];
}

function asDecider(ctx: WriteContext, patch: Patch): WriteContext {
  const name = (directionOf(patch) === "apply" ? patch.decidedBy : patch.revertedBy) ?? SYSTEM.name;
  return { ...ctx, actor: { ...ctx.actor, name } };
}

/** Lets a card's patches be written, for an approval that was checked earlier and has waited for a landing. */
export async function applyApproved(ctx: WriteContext, cardId: string): Promise<void> {
  const data = { status: "applying", decidedBy: ctx.actor.name, decidedAt: ctx.now, note: null };
  await ctx.db.patch.updateMany({ where: { cardId, status: "open" }, data });
}
