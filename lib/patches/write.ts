import { resolveAttention } from "@/lib/attention";
import { type App, inWriteTransaction, type WriteContext } from "@/lib/core";
import type { Patch } from "@/lib/db";
import { SYSTEM } from "@/lib/model/access";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { flagKey, noteVersion, toSkillText } from "@/lib/skills";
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
  if (awaited.length === 0 && (await app.database.read((db) => db.patch.count({ where: UNDER_WAY }))) === 0) return;
  const failed = await inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    for (const patch of await ctx.db.patch.findMany({ where: UNDER_WAY })) await finish(ctx, patch);
    return ctx.db.patch.findFirst({ where: { id: { in: awaited }, note: { not: null } }, select: { note: true } });
  });
  if (failed?.note) throw new Refusal("conflict", failed.note);
}

async function finish(system: WriteContext, patch: Patch): Promise<void> {
  const applying = patch.status === "applying";
  const [from, to] = applying ? [patch.before, patch.after] : [patch.after, patch.before];
  const name = (applying ? patch.decidedBy : patch.revertedBy) ?? SYSTEM.name;
  const ctx = { ...system, actor: { ...system.actor, name } };
  const where = { id: patch.id };
  try {
    const place = await placeOf(ctx, patch);
    const found = hashOf(readPlace(place));
    if (found === hashOf(from)) writePlace(place, to);
    else if (found !== hashOf(to)) throw changed(patch, applying ? "apply" : "revert");
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const undone = applying
      ? { status: "open", decidedBy: null, decidedAt: null }
      : { status: "applied", revertedBy: null, revertedAt: null };
    await ctx.db.patch.updateMany({ where, data: { ...undone, note: error.message } });
    await notePatch(ctx, patch, "failed");
    const { cardId: id } = patch;
    if (id && (await ctx.db.card.count({ where: { id, status: "archived" } })))
      await closePatches(ctx, where, "dropped");
    return;
  }
  const status = applying ? "applied" : "reverted";
  await ctx.db.patch.updateMany({ where, data: { status } });
  await resolveAttention(ctx, attentionKey(patch.id));
  await notePatch(ctx, patch, status);
  const { kind, name: skill } = splitTarget(patch.target);
  if (kind !== "skill") return;
  if (from) await noteVersion(ctx, toSkillText(skill, from));
  if (to) await noteVersion(ctx, toSkillText(skill, to), applying ? patch.id : undefined);
  else await resolveAttention(ctx, flagKey(skill));
}
