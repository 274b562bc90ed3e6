import { Readable } from "node:stream";
import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { boardPath, cardPath } from "@/lib/model/paths";
import { type VaultSnapshot, vaultSnapshot } from "@/lib/model/views/vault";
import { type Context, read } from "@/lib/platform/context";
import { publicUrlOf } from "@/lib/platform/system/server-record";
import { project } from "@/lib/upkeep/obsidian/files";

const selection = { board: field.boardSlug, archived: z.boolean().default(false).describe("Include archived cards") };

export const vaultSnapshotOf = read({
  summary: "Read every card of a board at one instant, for a vault",
  route: "GET /boards/{board}/vault/snapshot",
  access: ["read"],
  input: z.strictObject({
    ...selection,
    notes: z.boolean().default(false).describe("Include what each card's note holds"),
  }),
  output: vaultSnapshot,
  run: (ctx, { board, archived, notes }) => takeSnapshot(ctx, board, archived, notes),
});

export const downloadVaultFile = read({
  summary: "Download a board as a verified Obsidian Kanban file",
  route: "GET /boards/{board}/vault/file",
  access: ["read"],
  input: z.strictObject(selection),
  output: z.object({ board: z.string(), markdown: z.string() }),
  run: async (ctx, { board, archived }) => ({
    board,
    markdown: project(await takeSnapshot(ctx, board, archived, false)).markdown,
  }),
  download: (_app, { board, markdown }) => ({
    filename: `${board}.md`,
    contentType: "text/markdown; charset=utf-8",
    size: Buffer.byteLength(markdown),
    content: Readable.from([Buffer.from(markdown)]),
  }),
});

async function takeSnapshot(ctx: Context, slug: string, archived: boolean, notes: boolean): Promise<VaultSnapshot> {
  const board = await loadBoard(ctx, slug);
  const origin = publicUrlOf(ctx.app.home);
  const where = { boardSlug: board.slug, hiddenAt: null, status: archived ? undefined : { not: "archived" } };
  const rows = await ctx.db.card.findMany({
    where,
    select: {
      ...{ id: true, title: true, status: true, assignee: true, priority: true },
      ...{ tenant: notes, holdReason: notes, body: notes, result: notes },
    },
    orderBy: [{ priority: "desc" }, { seq: "asc" }],
  });
  const parents = new Map<string, string[]>();
  const links = notes
    ? await ctx.db.link.findMany({ where: { kind: "gates", child: where }, orderBy: { parentId: "asc" } })
    : [];
  for (const { parentId, childId } of links) parents.set(childId, [...(parents.get(childId) ?? []), parentId]);
  return {
    board: { slug: board.slug, name: board.name, url: origin + boardPath(board.slug) },
    archived,
    cards: rows.map(({ tenant, holdReason, body, result, ...card }) => ({
      ...card,
      url: origin + cardPath({ board: board.slug, id: card.id }),
      ...(notes && { note: { tenant, parents: parents.get(card.id) ?? [], hold_reason: holdReason, body, result } }),
    })),
  };
}
