import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { boardView } from "@/lib/model/views/fleet";
import { write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { boardSettings, toColumns } from "./settings-input";
import { slugFor } from "./slug";
import { toBoardView } from "./store";

export const createBoard = write({
  summary: "Create a board",
  route: "POST /boards",
  access: ["install"],
  input: boardSettings.extend({ slug: field.boardSlug.optional().describe("Made from the name if omitted") }),
  output: boardView,
  async run(ctx, { slug: chosen, ...settings }) {
    const slug = chosen ?? (await slugFor(ctx, settings.name));
    const existing = await ctx.db.board.findUnique({ where: { slug } });
    if (existing) {
      const hint = existing.archivedAt ? " It is archived, and can be restored." : "";
      throw new Refusal("conflict", `The board "${slug}" already exists.${hint}`, { field: "slug" });
    }
    const board = await ctx.db.board.create({
      data: { slug, name: nameFrom(slug), createdAt: ctx.now, ...(await toColumns(ctx, settings)) },
    });
    await appendEvent(ctx, { kind: "board_created", boardSlug: slug, payload: { name: board.name } });
    return toBoardView(ctx, board);
  },
});

function nameFrom(slug: string): string {
  return slug.replace(/[-_]+/g, " ").replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}
