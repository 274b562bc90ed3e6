import * as field from "@/lib/model/fields";
import { boardView } from "@/lib/model/views/fleet";
import { write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { boardGuard } from "./guard";
import { boardSettings, toColumns } from "./settings-input";
import { loadOpenBoard, toBoardView } from "./store";

export const updateBoard = write({
  summary: "Change a board's name, policy or environment",
  route: "PATCH /boards/{board}",
  access: ["administer"],
  guard: boardGuard,
  input: boardSettings.extend({ board: field.boardSlug }),
  output: boardView,
  async run(ctx, { board: slug, ...settings }) {
    const current = await loadOpenBoard(ctx, slug);
    const board = await ctx.db.board.update({ where: { slug }, data: await toColumns(ctx, settings, current) });
    const payload = { ...settings, env: settings.env && Object.keys(settings.env) };
    await appendEvent(ctx, { kind: "board_updated", boardSlug: slug, payload });
    return toBoardView(ctx, board);
  },
});
