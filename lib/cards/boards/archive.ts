import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { plural } from "@/lib/model/format";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import { boardView } from "@/lib/model/views/fleet";
import { write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { boardGuard } from "./guard";
import { loadBoard, loadOpenBoard, toBoardView } from "./store";

export const archiveBoard = write({
  summary: "Archive a board: it can still be read, and nothing on it starts",
  route: "POST /boards/{board}/archive",
  access: ["administer"],
  guard: boardGuard,
  input: z.strictObject({ board: field.boardSlug }),
  output: boardView,
  async run(ctx, { board: slug }) {
    if (slug === DEFAULT_BOARD) throw new Refusal("conflict", "The default board cannot be archived.");
    await loadOpenBoard(ctx, slug);
    const running = await ctx.db.card.findMany({ where: { boardSlug: slug, status: "running" }, select: { id: true } });
    if (running.length > 0) {
      throw new Refusal(
        "conflict",
        `The board "${slug}" has ${plural(running.length, "running card")}. Drain it first, or reclaim them.`,
        { cards: running.map((card) => card.id) },
      );
    }
    const landing = await ctx.db.direct.all("Card", { boardSlug: slug, landing: "queued" }, ["id"]);
    if (landing.length > 0) {
      throw new Refusal(
        "conflict",
        `The board "${slug}" has ${plural(landing.length, "card")} in the landing queue. Let them land, or reopen them.`,
        { cards: landing.map((card) => card.id) },
      );
    }
    const board = await ctx.db.board.update({ where: { slug }, data: { archivedAt: ctx.now } });
    await appendEvent(ctx, { kind: "board_archived", boardSlug: slug });
    return toBoardView(ctx, board);
  },
});

export const restoreBoard = write({
  summary: "Bring an archived board back",
  route: "POST /boards/{board}/restore",
  access: ["administer"],
  guard: boardGuard,
  input: z.strictObject({ board: field.boardSlug }),
  output: boardView,
  async run(ctx, { board: slug }) {
    if (!(await loadBoard(ctx, slug)).archivedAt) throw new Refusal("conflict", `The board "${slug}" is not archived.`);
    const board = await ctx.db.board.update({ where: { slug }, data: { archivedAt: null } });
    await appendEvent(ctx, { kind: "board_restored", boardSlug: slug });
    return toBoardView(ctx, board);
  },
});
