import { z } from "zod";
import { openBoardSlugs } from "@/lib/boards";
import { loadFaces } from "@/lib/cards";
import { read } from "@/lib/core";
import * as field from "@/lib/model/fields";
import { cardFace } from "@/lib/model/views/card";

export const reviewQueue = read({
  summary: "List the cards in review, most urgent first",
  route: "GET /review",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug.optional(), limit: z.int().min(0).max(500).default(100) }),
  output: z.object({ items: z.array(cardFace), total: z.int() }),
  async run(ctx, { board, limit }) {
    const where = { boardSlug: { in: await openBoardSlugs(ctx, board) }, status: "review" };
    const { _sum } = await ctx.db.tally.aggregate({ where, _sum: { count: true } });
    const items = await loadFaces(ctx, { where, orderBy: [{ priority: "desc" }, { statusSince: "asc" }], take: limit });
    return { items, total: _sum.count ?? 0 };
  },
});
