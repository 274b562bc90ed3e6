import { z } from "zod";
import { type NewCard, newCard } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import { loadRepository } from "@/lib/cards/repositories";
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
  repo: field.boardSlug.nullish().describe("The repository of each card that asks for no workspace of its own"),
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

async function build(ctx: WriteContext, { board, cards, repo }: z.output<typeof graphInput>): Promise<GraphView> {
  if (repo) await loadRepository(ctx, repo);
  const keyed = cards.map((card, index) => ({
    ...card,
    ...(takesRepo(card) && { repo }),
    key: card.key ?? `#${index + 1}`,
  }));
  return insertGraph(ctx, await loadOpenBoard(ctx, board), keyed);
}

function takesRepo({ repo, reference, workspace_path, workspace_kind }: NewCard): boolean {
  return !repo && !reference && !workspace_path && (workspace_kind ?? "worktree") === "worktree";
}
