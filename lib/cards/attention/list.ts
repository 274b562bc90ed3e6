import { z } from "zod";
import type { Role } from "@/lib/model/access";
import * as field from "@/lib/model/fields";
import { epoch } from "@/lib/model/time";
import { type AttentionKind, attentionView } from "@/lib/model/views/people";
import { boardScope, type Context, read } from "@/lib/platform/context";
import { underPresentTitles } from "@/lib/platform/outbox";
import { type AddressFilter, addressedTo } from "./address";
import { foldedRecords } from "./entries";

export const listAttention = read({
  summary: "List what needs a person, oldest first, one entry for each card",
  route: "GET /attention",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    all: z.boolean().default(false).describe("Include what is addressed to others"),
    after: field.rowId.optional().describe("The id of the last entry of the page before"),
    limit: z.int().min(0).max(500).default(100),
  }),
  output: z.object({ items: z.array(attentionView), total: z.int() }),
  async run(ctx, { board, all, after = 0, limit }) {
    const addressed = { AND: [await onOpenBoards(ctx, board), all ? {} : addressedTo(ctx.actor)] };
    const where = { resolvedAt: null, ...addressed };
    const folded = await foldedRecords(ctx, where);
    const hidden = new Set([...folded.values()].flat().map(({ id }) => id));
    const { _sum } = await ctx.db.attentionTally.aggregate({ where: addressed, _sum: { count: true } });
    const total = (_sum.count ?? 0) - hidden.size;
    if (limit === 0 || total === 0) return { total, items: [] };
    const page = await ctx.db.attention.findMany({
      where: { ...where, id: { gt: after } },
      orderBy: { id: "asc" },
      take: limit + hidden.size,
    });
    const rows = await underPresentTitles(ctx, page.filter(({ id }) => !hidden.has(id)).slice(0, limit));
    const people = await ctx.db.person.findMany({ where: { id: { in: rows.flatMap((row) => row.personId ?? []) } } });
    return {
      total,
      items: rows.map((row) => ({
        id: row.id,
        kind: row.kind as AttentionKind,
        board: row.boardSlug,
        task_id: row.cardId,
        title: row.title,
        detail: row.detail,
        role: row.role as Role,
        person: people.find((person) => person.id === row.personId)?.name ?? null,
        link: row.link,
        also: (folded.get(row.id) ?? []).map(({ id, kind, detail }) => ({ id, kind: kind as AttentionKind, detail })),
        created_at: epoch(row.createdAt),
      })),
    };
  },
});

async function onOpenBoards(ctx: Context, board?: string): Promise<AddressFilter | { OR: AddressFilter[] }> {
  const slug = boardScope(ctx.actor, board).boardSlug;
  const boards = await ctx.db.board.findMany({ where: { slug, archivedAt: null }, select: { slug: true } });
  const onBoards = { boardSlug: { in: boards.map((open) => open.slug) } };
  return slug === undefined ? { OR: [onBoards, { boardSlug: null }] } : onBoards;
}
