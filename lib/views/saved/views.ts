import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import { viewQuery } from "@/lib/model/board-view";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { savedViewJson } from "@/lib/model/json-columns";
import { type Context, forbid, read, write } from "@/lib/platform/context";
import { filterFields, groupField } from "@/lib/views/board";

const MAX_VIEWS = 100;

const settings = z.strictObject({ ...filterFields, view: z.literal("list").optional(), group: groupField });
const viewRef = z.strictObject({ board: field.boardSlug, name: field.label });
const savedView = z
  .object({ name: z.string(), board: z.string(), settings, path: z.string().describe("The page that shows it") })
  .meta({ id: "SavedView" });

export const listViews = read({
  summary: "List the views of a board that the caller has saved",
  route: "GET /boards/{board}/views",
  access: ["account"],
  input: z.strictObject({ board: field.boardSlug }),
  output: z.array(savedView),
  async run(ctx, { board }) {
    const views = await ctx.db.savedView.findMany({ where: await ownOn(ctx, board), orderBy: { name: "asc" } });
    return views.map(toSavedView);
  },
});

export const saveView = write({
  summary: "Save filters and a layout under a name, replacing the caller's view of that name",
  route: "POST /boards/{board}/views",
  access: ["account"],
  input: viewRef.extend(settings.shape),
  output: savedView,
  async run(ctx, { board, name, ...chosen }) {
    const own = await ownOn(ctx, board);
    if ((await ctx.db.savedView.count({ where: { ...own, name: { not: name } } })) >= MAX_VIEWS) {
      throw new Refusal("too_large", `You have ${MAX_VIEWS} saved views of this board, the limit. Remove one first.`);
    }
    const stored = { settings: savedViewJson.settings.write(chosen) };
    const view = await ctx.db.savedView.upsert({
      where: { personId_boardSlug_name: { ...own, name } },
      create: { ...own, name, ...stored, createdAt: ctx.now },
      update: stored,
    });
    return toSavedView(view);
  },
});

export const removeView = write({
  summary: "Remove one of the caller's saved views",
  route: "DELETE /boards/{board}/views/{name}",
  access: ["account"],
  input: viewRef,
  output: savedView,
  async run(ctx, { board, name }) {
    const where = { personId_boardSlug_name: { ...(await ownOn(ctx, board)), name } };
    if (!(await ctx.db.savedView.findUnique({ where }))) {
      throw new Refusal("not_found", `You have no saved view "${name}" of this board.`, { field: "name" });
    }
    return toSavedView(await ctx.db.savedView.delete({ where }));
  },
});

async function ownOn(ctx: Context, board: string): Promise<{ personId: number; boardSlug: string }> {
  const { personId } = ctx.actor;
  if (personId === undefined) throw forbid("Only a person has saved views.");
  return { personId, boardSlug: (await loadBoard(ctx, board)).slug };
}

function toSavedView(row: { name: string; boardSlug: string; settings: string }): z.output<typeof savedView> {
  const chosen = savedViewJson.settings.read(row);
  const path = `/boards/${row.boardSlug}${viewQuery(chosen)}`;
  return { name: row.name, board: row.boardSlug, settings: chosen, path };
}
