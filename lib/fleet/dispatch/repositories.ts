import { z } from "zod";
import { loadCard } from "@/lib/cards";
import { discardBlob, keepBlob, openBlob, receiveUpload } from "@/lib/cards/attachments";
import { giveRepository, identifyRepository, repositoryElsewhere, repositoryOf } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { isSameProject } from "@/lib/model/repositories";
import { placeFacts, worktreeView } from "@/lib/model/views/git-work";
import { type Context, read, write } from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { worktreeOf } from "@/lib/runs";
import { loadOwnOpenRun, ownRunRef } from "./ownership";

export const PARCEL_LIMIT = { bytes: LIMITS.parcelBytes, of: "parcel of commits" };

export const findRepository = write({
  summary: "Say what lies at a card's path on this host, and learn which repository that is",
  route: "POST /runners/repositories/{card}",
  access: ["supervise"],
  input: z.strictObject({ card: field.cardId, facts: placeFacts.nullable().describe("Null if it is no repository") }),
  output: z.object({ worktree: worktreeView.nullable().describe("Null if no other host has that path either") }),
  async run(ctx, { card: id, facts }) {
    const host = ctx.actor.host ?? LOCAL_HOST;
    if (host !== LOCAL_HOST && !(await ctx.db.direct.has("Run", { cardId: id, host, releasedAt: null })))
      throw new Refusal("not_found", `This host is not running ${id}.`);
    const card = await loadCard(ctx, { id });
    if (card.repoPath === null) return { worktree: null };
    if (await repositoryOf(ctx, card)) return { worktree: await worktreeOf(ctx, card, host) };
    const repository = await (facts
      ? identifyRepository(ctx, card, host, facts)
      : repositoryElsewhere(ctx, card, host));
    return { worktree: repository && (await worktreeOf(ctx, await giveRepository(ctx, card, repository), host)) };
  },
});

export const storeParcel = write({
  summary: "Store a hand-off's commits, so that any host can go on from them",
  route: "POST /runners/{runner_id}/runs/{run_id}/parcels",
  access: ["supervise"],
  upload: true,
  uploadLimit: PARCEL_LIMIT,
  input: ownRunRef.extend({ commit: field.commit }),
  output: z.object({}),
  prepare: (ctx) => receiveUpload(ctx, PARCEL_LIMIT),
  cleanUp: discardBlob,
  fingerprint: (blob) => blob.sha256,
  async run(ctx, { commit, ...ref }, blob) {
    const { card } = await loadOwnOpenRun(ctx, ref);
    if (await ctx.db.direct.has("Parcel", { cardId: card.id, commit })) return {};
    keepBlob(ctx.app.home, blob);
    const { size, sha256 } = blob;
    await ctx.db.direct.insert("Parcel", { cardId: card.id, commit, size, sha256, createdAt: ctx.now });
    return {};
  },
});

export const downloadParcel = read({
  summary: "Download a hand-off's commits",
  route: "GET /runners/parcels/{parcel_id}",
  access: ["supervise"],
  input: z.strictObject({ parcel_id: field.rowId }),
  output: z.object({ commit: z.string(), size: z.int(), sha256: z.string() }),
  async run(ctx, { parcel_id: id }) {
    const parcel = await ctx.db.direct.one("Parcel", { id });
    const repository = parcel && (await repositoryOf(ctx, await ctx.db.direct.get("Card", { id: parcel.cardId })));
    if (!parcel || !(await worksOn(ctx, repository)))
      throw new Refusal("not_found", `This host has no use for parcel ${id}.`);
    return { commit: parcel.commit, size: parcel.size, sha256: parcel.sha256 };
  },
  async download(app, { commit, size, sha256 }) {
    const filename = `${commit}.tar`;
    return { filename, contentType: "application/x-tar", size, content: await openBlob(app.home, sha256, filename) };
  },
});

/** A host is given a project's commits only if it has a place for it, or is running one of its cards. */
export async function worksOn(ctx: Context, repository: Repository | null): Promise<boolean> {
  const host = ctx.actor.host ?? LOCAL_HOST;
  if (host === LOCAL_HOST || !repository) return host === LOCAL_HOST;
  const all = await ctx.db.direct.all("Repository");
  const repoName = all
    .filter((other) => other.name === repository.name || isSameProject(other, repository))
    .map(({ name }) => name);
  if (await ctx.db.direct.has("Place", { host, repoName })) return true;
  const runs = await ctx.db.direct.all("Run", { releasedAt: null, host }, ["cardId"]);
  return ctx.db.direct.has("Card", { id: runs.flatMap(({ cardId }) => cardId ?? []), repoName });
}
