import { z } from "zod";
import { loadBoard } from "@/lib/boards";
import { read } from "@/lib/core";
import { cardsInOrder, type SortKey } from "@/lib/db";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { CARD_SORTS, type CardSort, STATUSES } from "@/lib/model/statuses";
import { cardView } from "@/lib/model/views/card";
import { toCardView } from "./view";

const OLDEST: SortKey = ["seq", "asc"];

// As in Hermes, "priority" puts the most urgent first, and "priority-desc" is its reverse.
const ORDERS: Record<CardSort, SortKey[]> = {
  priority: [["priority", "desc"], OLDEST],
  "priority-desc": [["priority", "asc"], OLDEST],
  created: [OLDEST],
  "created-desc": [["seq", "desc"]],
  status: [["status", "asc"], OLDEST],
  assignee: [["assignee", "asc"], OLDEST],
  title: [["title", "asc"], OLDEST],
  updated: [
    ["updatedAt", "desc"],
    ["seq", "desc"],
  ],
};

export const listCards = read({
  summary: "List a board's cards",
  route: "GET /boards/{board}/cards",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug,
    status: z.enum(STATUSES).optional(),
    assignee: field.name.optional(),
    mine: z.boolean().default(false).describe("Only cards assigned to the caller"),
    tenant: field.label.optional(),
    session: field.label.optional(),
    workflow_template_id: field.label.optional(),
    step_key: field.label.optional(),
    archived: z.boolean().default(false).describe("Include archived cards"),
    sort: z.enum(CARD_SORTS).default("priority"),
    limit: z.int().min(1).max(100_000).optional().describe("Omit it for every card"),
    after: field.cardId.optional().describe("The last card of the page before"),
  }),
  output: z.array(cardView),
  async run(ctx, input) {
    await loadBoard(ctx, input.board);
    const after = input.after === undefined ? null : await ctx.db.direct.one("Card", { id: input.after });
    if (input.after !== undefined && after?.boardSlug !== input.board) {
      throw new Refusal("not_found", `There is no card ${input.after} on this board.`, { field: "after" });
    }
    const tenant = ctx.actor.tenant === undefined ? input.tenant : ctx.actor.tenant;
    if (input.tenant !== undefined && input.tenant !== tenant) return [];
    const cards = await cardsInOrder(ctx.db, {
      match: {
        boardSlug: input.board,
        hiddenAt: null,
        assignee: input.mine ? ctx.actor.name : input.assignee,
        tenant,
        sessionId: input.session,
        workflowTemplateId: input.workflow_template_id,
        currentStepKey: input.step_key,
      },
      statuses: input.status ? [input.status] : STATUSES.filter((status) => input.archived || status !== "archived"),
      order: ORDERS[input.sort],
      after,
      limit: input.limit,
    });
    return cards.map(toCardView);
  },
});
