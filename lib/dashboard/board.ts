import { z } from "zod";
import { loadBoard, toBoardView } from "@/lib/boards";
import { loadFaces } from "@/lib/cards";
import { read } from "@/lib/core";
import { latestCursor } from "@/lib/events";
import * as field from "@/lib/model/fields";
import { COLUMNS, STATUSES, type Status } from "@/lib/model/statuses";
import { cardFace } from "@/lib/model/views/card";
import { boardView } from "@/lib/model/views/fleet";

const pageSize = z.int().min(1).max(1000).default(50);

export const boardSnapshot = read({
  summary: "Show the top of each column, the true counts, and the cursor from which to follow changes",
  route: "GET /boards/{board}/snapshot",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug, limit: pageSize }),
  output: z.object({ board: boardView, cards: z.array(cardFace), cursor: z.int() }),
  async run(ctx, { board: slug, limit }) {
    const board = await toBoardView(ctx, await loadBoard(ctx, slug));
    const columns = COLUMNS.filter((status) => board.counts[status]).map((status) => columnQuery(slug, status, limit));
    return { board, cards: await loadFaces(ctx, ...columns), cursor: await latestCursor(ctx) };
  },
});

export const boardColumn = read({
  summary: "Show more of one column",
  route: "GET /boards/{board}/columns/{status}",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug,
    status: z.enum(STATUSES),
    offset: z.int().min(0).default(0),
    limit: pageSize,
  }),
  output: z.array(cardFace),
  async run(ctx, { board, status, offset, limit }) {
    await loadBoard(ctx, board);
    return loadFaces(ctx, { ...columnQuery(board, status, limit), skip: offset });
  },
});

/** Finished cards come newest first; the others in the order in which they would be claimed. */
function columnQuery(boardSlug: string, status: Status, take: number): Parameters<typeof loadFaces>[1] {
  const finished = status === "done" || status === "archived";
  return {
    where: { boardSlug, status, hiddenAt: null },
    orderBy: finished ? [{ statusSince: "desc" }, { seq: "desc" }] : [{ priority: "desc" }, { seq: "asc" }],
    take,
  };
}
