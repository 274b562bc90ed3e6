import { linkSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { z } from "zod";
import { attachmentName, discardBlob, receiveUpload, storeAttachment } from "@/lib/cards/attachments";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { MOST_FILES } from "@/lib/model/forms";
import { addSeconds } from "@/lib/model/time";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";

const KEPT_DAYS = 14;
const KEPT_FOR_EACH = 5 * MOST_FILES;

export const uploadIds = z
  .array(field.rowId)
  .max(MOST_FILES, `is over the limit of ${MOST_FILES} files`)
  .default([])
  .describe("Files sent ahead to POST /uploads");

export const addUpload = write({
  summary: "Send a file ahead of its card, so that no worker can start without it",
  route: "POST /uploads",
  access: ["create"],
  upload: true,
  input: z.strictObject({ filename: attachmentName }),
  output: z.object({ id: z.int(), filename: z.string(), size: z.int() }),
  prepare: (ctx) => receiveUpload(ctx),
  cleanUp: discardBlob,
  fingerprint: (blob) => blob.sha256,
  async run(ctx, { filename }, { path, size, sha256 }) {
    const { home } = ctx.app;
    mkdirSync(home.path("uploads"), { recursive: true });
    await sweep(ctx);
    const { id } = await ctx.db.upload.create({
      data: { uploaderKey: ctx.actor.key, filename, size, sha256, createdAt: ctx.now },
    });
    renameSync(path, home.path("uploads", String(id)));
    return { id, filename, size };
  },
});

/** Runs in the card's own transaction. Each file is linked and not moved, so a rollback leaves the upload whole. */
export async function attachUploads(ctx: WriteContext, card: Card, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  const { home } = ctx.app;
  const where = { id: { in: ids }, uploaderKey: ctx.actor.key };
  const uploads = await ctx.db.upload.findMany({ where, orderBy: { id: "asc" } });
  if (uploads.length < new Set(ids).size) {
    const kept = `A file that is sent ahead serves one card, within ${KEPT_DAYS} days`;
    throw new Refusal("not_found", `A file is no longer here. ${kept}: attach it again.`, { field: "uploads" });
  }
  mkdirSync(home.path("tmp"), { recursive: true });
  for (const { id, filename, size, sha256 } of uploads) {
    const blob = { path: home.path("tmp", randomHex(12)), size, sha256 };
    linkSync(home.path("uploads", String(id)), blob.path);
    await storeAttachment(ctx, card, blob, { filename }).finally(() => discardBlob(blob));
  }
  await ctx.db.upload.deleteMany({ where });
}

/** Files go one sweep after their rows, so that no rollback brings back a row without its file. */
async function sweep(ctx: WriteContext): Promise<void> {
  const { home } = ctx.app;
  const kept = new Set((await ctx.db.upload.findMany({ select: { id: true } })).map(({ id }) => String(id)));
  for (const name of readdirSync(home.path("uploads"))) {
    if (!kept.has(name)) rmSync(home.path("uploads", name), { force: true });
  }
  const own = { uploaderKey: ctx.actor.key };
  const surplus = await ctx.db.upload.findFirst({ where: own, orderBy: { id: "desc" }, skip: KEPT_FOR_EACH });
  const expired = { createdAt: { lt: addSeconds(ctx.now, -KEPT_DAYS * 86_400) } };
  await ctx.db.upload.deleteMany({ where: { OR: [expired, { ...own, id: { lte: surplus?.id ?? 0 } }] } });
}
