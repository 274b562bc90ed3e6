import { type CardRow, insertCard, linkCards, type NewCard } from "@/lib/cards";
import { isRefusal, Refusal } from "@/lib/model/errors";
import type { GraphView, PlannedCard } from "@/lib/model/views/orchestration";
import type { WriteContext } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { parentsFirst } from "./order";
import { loadForecast } from "./outlook";

export type GraphCard = NewCard & { key: string };

/** Inserts cards that name each other by key. The result lists them in the order given. */
export async function insertGraph(ctx: WriteContext, board: Board, nodes: GraphCard[]): Promise<GraphView> {
  const keys = distinctKeys(nodes);
  const lastSeq = (await ctx.db.card.aggregate({ _max: { seq: true } }))._max.seq ?? 0;
  const rows = new Map<string, CardRow>();
  const idOf = (name: string): string => rows.get(name)?.id ?? name;
  const warnings: string[] = [];

  for (const node of parentsFirst(nodes, needsOf)) {
    const { key, ...input } = node;
    const made = await insertCard(ctx, board, {
      ...input,
      parents: input.parents.map(idOf),
      reviews: input.reviews && idOf(input.reviews),
      related: input.related.filter((name) => !keys.has(name)),
    }).catch(blame(nodes, node));
    rows.set(key, made.card);
    warnings.push(...made.warnings.map((warning) => `Card "${key}": ${warning}`));
  }

  const forecast = await loadForecast(ctx, board);
  const cards: PlannedCard[] = [];
  for (const node of nodes) {
    const row = rows.get(node.key) as CardRow;
    const isNew = row.seq > lastSeq;
    // Related cards may name each other both ways round, so their links wait until all of them exist.
    for (const other of node.related.filter((name) => isNew && keys.has(name))) {
      await relate(ctx, row.id, idOf(other)).catch(blame(nodes, node));
    }
    const outlook = isNew ? forecast.outlookOf(row) : "exists";
    cards.push({
      key: node.key,
      id: row.id,
      title: row.title,
      assignee: row.assignee,
      parents: needsOf(node),
      outlook,
    });
  }
  const assignees = new Set(cards.flatMap((card) => card.assignee ?? []));
  return {
    dry_run: false,
    cards,
    starts: cards.filter((card) => card.outlook === "starts").map((card) => card.key),
    unknown_assignees: [...assignees].filter((name) => !forecast.knows(name)),
    warnings,
  };
}

/** A rehearsed graph, with its keys in place of the ids that were rolled back. */
export function asPreview(graph: GraphView): GraphView {
  const keys = new Map(graph.cards.filter((card) => card.outlook !== "exists").map((card) => [card.id, card.key]));
  return {
    ...graph,
    dry_run: true,
    cards: graph.cards.map((card) => (keys.has(card.id) ? { ...card, id: null } : card)),
    warnings: graph.warnings.map((warning) => warning.replace(/t_[0-9a-f]{8}/g, (id) => keys.get(id) ?? id)),
  };
}

function needsOf({ parents, reviews }: GraphCard): string[] {
  return [...new Set(reviews ? [...parents, reviews] : parents)];
}

function distinctKeys(nodes: GraphCard[]): Set<string> {
  const keys = new Set<string>();
  for (const [index, { key }] of nodes.entries()) {
    if (keys.has(key))
      throw new Refusal("invalid", `Two cards have the key "${key}".`, { field: `cards.${index}.key` });
    keys.add(key);
  }
  return keys;
}

async function relate(ctx: WriteContext, id: string, other: string): Promise<void> {
  const eitherWay = [
    { parentId: other, childId: id },
    { parentId: id, childId: other },
  ];
  if (await ctx.db.link.findFirst({ where: { OR: eitherWay } })) return;
  await linkCards.run(ctx, { id, parent: other, kind: "related" }, undefined);
}

function blame(nodes: GraphCard[], node: GraphCard): (error: unknown) => never {
  return (error) => {
    if (!isRefusal(error)) throw error;
    const field = ["cards", nodes.indexOf(node), error.details.field ?? []].flat().join(".");
    const hint =
      error.code === "not_found" && error.message.includes("no card") ? " Nor is that a key in this graph." : "";
    throw new Refusal(error.code, `Card "${node.key}": ${error.message}${hint}`, { ...error.details, field });
  };
}
