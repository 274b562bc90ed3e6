import type { Status } from "@/lib/model/statuses";
import type { Queries } from "./database";
import { type Match, where } from "./direct";
import type { Card } from "./generated/prisma/client";

export type SortKey = [
  column: "priority" | "seq" | "status" | "assignee" | "title" | "updatedAt",
  direction: "asc" | "desc",
];

interface CardPage {
  match: Match<"Card">;
  statuses: readonly Status[];
  /** The last key must be `seq`. */
  order: SortKey[];
  after: Card | null;
  limit?: number;
}

interface Condition {
  sql: string;
  values: unknown[];
}

/**
 * A page of cards. By priority, each status is a range of the columns' index, and SQLite merges those ranges, so
 * that a page costs the same anywhere on a board of any size. Any other order sorts the board's keys for each page.
 */
export async function cardsInOrder(db: Queries, page: CardPage): Promise<Readonly<Card>[]> {
  const { match, statuses, order, after, limit = -1 } = page;
  const isIndexed = order[0]?.join() === "priority,desc";
  const following = after ? rangesAfter(after, order) : [{ sql: "", values: [] }];
  const keys = order.map(([column]) => column).join(", ");
  const ranges = (isIndexed ? statuses : [statuses]).flatMap((status) => {
    const { clause, values } = where({ ...match, status });
    return following.map((rest) => ({
      sql: `SELECT ${keys} FROM Card ${clause} ${rest.sql}`,
      values: [...values, ...rest.values],
    }));
  });
  const orderBy = `ORDER BY ${order.map((key) => key.join(" ")).join(", ")}`;
  const seqs = `SELECT seq FROM (${ranges.map(({ sql }) => sql).join(" UNION ALL ")} ${orderBy} LIMIT ?)`;
  const values = [...ranges.flatMap((range) => range.values), limit];
  return db.direct.selectWide<Card>("Card", `WHERE seq IN (${seqs}) ${orderBy}`, values);
}

/** One range for each key: the cards that tie with `last` on the keys before, and follow it on this one. Nulls sort first. */
function rangesAfter(last: Card, order: SortKey[]): Condition[] {
  return order.map(([column, direction], depth) => {
    const ties = order.slice(0, depth).map(([tied]) => tied);
    const isNull = last[column] === null;
    const beyond = isNull ? "IS NOT ?" : direction === "asc" ? "> ?" : "< ?";
    return {
      sql: [...ties.map((tied) => `AND ${tied} IS ?`), `AND ${column} ${beyond}`].join(" "),
      values: [...ties, column].map((name) => last[name]),
    };
  });
}
