import { z } from "zod";
import * as field from "@/lib/model/fields";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import { boardView } from "@/lib/model/views/fleet";
import { boardScope, read } from "@/lib/platform/context";
import { loadBoard, toBoardView } from "./store";

export const listBoards = read({
  summary: "List boards",
  route: "GET /boards",
  access: ["read"],
  input: z.strictObject({ archived: z.boolean().default(false).describe("Include archived boards") }),
  output: z.array(boardView),
  async run(ctx, { archived }) {
    const boards = await ctx.db.board.findMany({
      where: { slug: boardScope(ctx.actor).boardSlug, archivedAt: archived ? undefined : null },
      orderBy: { slug: "asc" },
    });
    boards.sort((a, b) => Number(b.slug === DEFAULT_BOARD) - Number(a.slug === DEFAULT_BOARD));
    return Promise.all(boards.map((board) => toBoardView(ctx, board)));
  },
});

export const showBoard = read({
  summary: "Show a board's settings and counts",
  route: "GET /boards/{board}",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug }),
  output: boardView,
  run: async (ctx, { board }) => toBoardView(ctx, await loadBoard(ctx, board)),
});
