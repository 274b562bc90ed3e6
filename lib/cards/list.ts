import { z } from "zod";
import { loadBoard } from "@/lib/boards";
import { read } from "@/lib/core";
import type { Card, Prisma } from "@/lib/db";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { CARD_SORTS, type CardSort, STATUSES } from "@/lib/model/statuses";
import { cardView } from "@/lib/model/views/card";
import { toCardView } from "./view";

type SortKey = [column: "priority" | "seq" | "status" | "assignee" | "title" | "updatedAt", direction: "asc" | "desc"];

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
    const order = ORDERS[input.sort];
    const last = input.after === undefined ? null : await ctx.db.card.findUnique({ where: { id: input.after } });
    if (input.after !== undefined && last?.boardSlug !== input.board) {
      throw new Refusal("not_found", `There is no card ${input.after} on this board.`, { field: "after" });
    }
    const cards = await ctx.db.card.findMany({
      where: {
        boardSlug: input.board,
        hiddenAt: null,
        status: input.status ?? (input.archived ? undefined : { not: "archived" }),
        assignee: input.mine ? ctx.actor.name : input.assignee,
        tenant: input.tenant,
        ...(ctx.actor.tenant !== undefined && {
          NOT: { OR: [{ tenant: null }, { tenant: { not: ctx.actor.tenant } }] },
        }),
        sessionId: input.session,
        workflowTemplateId: input.workflow_template_id,
        currentStepKey: input.step_key,
        ...(last && following(last, order)),
      },
      orderBy: order.map(([column, direction]) => ({ [column]: direction })),
      take: input.limit,
    });
    return cards.map(toCardView);
  },
});

/** The cards that come after `last` in this order. Nulls sort first. */
function following(last: Card, [key, ...rest]: SortKey[]): Prisma.CardWhereInput {
  if (!key) return { OR: [] };
  const [column, direction] = key;
  const value = last[column];
  const beyond = { [column]: value === null ? { not: null } : { [direction === "asc" ? "gt" : "lt"]: value } };
  return rest.length === 0 ? beyond : { OR: [beyond, { AND: [{ [column]: value }, following(last, rest)] }] };
}
