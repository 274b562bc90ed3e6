import { z } from "zod";
import { CREDIT_COLUMNS, HANDED_OFF, loadCredit } from "@/lib/cards";
import { NOBODY } from "@/lib/model/board-view";
import * as field from "@/lib/model/fields";
import { epoch } from "@/lib/model/time";
import { statusCounts } from "@/lib/model/views/fleet";
import { type Context, read } from "@/lib/platform/context";
import { countByStatus, loadBoard } from "./store";

const CARDS_A_QUERY = 500;

export const boardStats = read({
  summary: "Count a board's cards by status and assignee",
  route: "GET /boards/{board}/stats",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug }),
  output: z.object({
    by_status: statusCounts,
    by_assignee: z.record(z.string(), statusCounts),
    oldest_ready_age_seconds: z.int().nullable(),
    now: z.int(),
    unassigned: statusCounts.describe("With by_assignee, it adds up to by_status"),
    done_by: z
      .record(z.string(), z.int())
      .describe(`The done cards, by who did the work; ${NOBODY} if none is on record`),
  }),
  async run(ctx, { board: boardSlug }) {
    await loadBoard(ctx, boardSlug);
    const tallies = await ctx.db.tally.findMany({
      where: { boardSlug, status: { not: "archived" }, count: { gt: 0 } },
      orderBy: [{ status: "asc" }],
    });
    const assignees = [...new Set(tallies.map((tally) => tally.assignee))].filter(Boolean).sort();
    const { _min: oldest } = await ctx.db.card.aggregate({
      where: { boardSlug, status: "ready" },
      _min: { createdAt: true },
    });
    return {
      by_status: countByStatus(tallies),
      by_assignee: Object.fromEntries(
        assignees.map((name) => [name, countByStatus(tallies.filter((tally) => tally.assignee === name))]),
      ),
      oldest_ready_age_seconds: oldest.createdAt && epoch(ctx.now) - epoch(oldest.createdAt),
      now: epoch(ctx.now),
      unassigned: countByStatus(tallies.filter((tally) => tally.assignee === "")),
      done_by: await countMakers(ctx, boardSlug, countByStatus(tallies).done ?? 0),
    };
  },
});

/** The database counts the hand-offs, and only the cards that had several are read, to leave out all but their last. */
async function countMakers(ctx: Context, boardSlug: string, done: number): Promise<Record<string, number>> {
  const credit = await loadCredit(ctx);
  const counts = new Map([[NOBODY, done]]);
  function count(name: string, cards: number): void {
    counts.set(name, (counts.get(name) ?? 0) + cards);
    counts.set(NOBODY, (counts.get(NOBODY) ?? 0) - cards);
  }
  const where = { boardSlug, ...HANDED_OFF, card: { status: "done" } };
  for (const group of await ctx.db.run.groupBy({ by: ["lane", "claimedBy", "turns"], where, _count: true }))
    count(credit(group), group._count);
  const redone = await ctx.db.run.groupBy({
    by: ["cardId"],
    where,
    having: { id: { _count: { gt: 1 } } },
    _max: { id: true },
  });
  const last = new Set(redone.map(({ _max }) => _max.id));
  for (let start = 0; start < redone.length; start += CARDS_A_QUERY) {
    const ids = redone.slice(start, start + CARDS_A_QUERY).flatMap(({ cardId }) => cardId ?? []);
    const runs = await ctx.db.run.findMany({
      where: { cardId: { in: ids }, ...HANDED_OFF },
      select: { ...CREDIT_COLUMNS, id: true },
    });
    for (const run of runs) if (!last.has(run.id)) count(credit(run), -1);
  }
  return Object.fromEntries([...counts].filter(([, cards]) => cards > 0).sort(([a], [b]) => a.localeCompare(b, "en")));
}
