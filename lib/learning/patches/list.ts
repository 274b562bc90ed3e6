import { z } from "zod";
import { openBoardSlugs } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { patchBrief, patchView } from "@/lib/model/views/patches";
import { read } from "@/lib/platform/context";
import { loadPatch, NO_CONTENT, visiblePatches } from "./store";
import { toPatchBrief, toPatchView } from "./view";

export const listPatches = read({
  summary: "List proposed patches, the newest first",
  route: "GET /patches",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    state: z.enum(["open", "decided", "all"]).default("all"),
    cardless: z.boolean().default(false).describe("Only those that no card brings to review"),
    conversation: field.label.optional().describe("Only the patches that were proposed in this conversation"),
    before: field.rowId.optional().describe("The `next` of the page before"),
    limit: z.int().min(1).max(500).default(50),
  }),
  output: z.object({ items: z.array(patchBrief), next: z.int().nullable() }),
  async run(ctx, { board, state, cardless, conversation, before, limit }) {
    const rows = await ctx.db.patch.findMany({
      where: {
        ...(await visiblePatches(ctx)),
        boardSlug: { in: await openBoardSlugs(ctx, board) },
        status: { open: "open", decided: { not: "open" }, all: undefined }[state],
        ...(cardless && { cardId: null }),
        conversationId: conversation,
        id: { lt: before },
      },
      omit: { ...NO_CONTENT, diff: true },
      orderBy: { id: "desc" },
      take: limit + 1,
    });
    const items = rows.slice(0, limit).map(toPatchBrief);
    return { items, next: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
  },
});

export const showPatch = read({
  summary: "Show a patch with its diff",
  route: "GET /patches/{patch}",
  access: ["read"],
  input: z.strictObject({ patch: field.rowId }),
  output: patchView,
  run: async (ctx, { patch }) => toPatchView(ctx, await loadPatch(ctx, patch)),
});
