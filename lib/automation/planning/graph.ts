import { z } from "zod";
import { newCard } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { type GraphView, graphView } from "@/lib/model/views/orchestration";
import { type WriteContext, write } from "@/lib/platform/context";
import { asPreview, insertGraph } from "./insert-graph";
import { rehearse } from "./rehearse";

export const dryRun = z.boolean().default(false).describe("Create nothing, and say what would start");

const key = field.label
  .max(64)
  .refine((text) => !/^t_[0-9a-f]{8}$/.test(text), "must not look like a card's id")
  .describe("Names the card in the others' parents, related and reviews; its position, as #1, if omitted");

const graphInput = z.strictObject({
  board: field.boardSlug,
  cards: z
    .array(newCard.extend({ key: key.optional() }))
    .min(1, "must not be empty")
    .refine((cards) => cards.length <= LIMITS.batchCards, {
      error: `is over the limit of ${LIMITS.batchCards.toLocaleString("en")} cards`,
      params: field.OVER_LIMIT,
    }),
  dry_run: dryRun,
});

export const createGraph = write({
  summary: "Create a graph of cards: all of them, or none",
  route: "POST /boards/{board}/graphs",
  access: ["create"],
  input: graphInput,
  output: graphView,
  prepare: async (scope, input) =>
    input.dry_run ? asPreview(await rehearse(scope, (ctx) => build(ctx, input))) : null,
  run: async (ctx, input, preview) => preview ?? build(ctx, input),
});

async function build(ctx: WriteContext, { board, cards }: z.output<typeof graphInput>): Promise<GraphView> {
  const keyed = cards.map((card, index) => ({ ...card, key: card.key ?? `#${index + 1}` }));
  return insertGraph(ctx, await loadOpenBoard(ctx, board), keyed);
}
