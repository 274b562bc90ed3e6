import { z } from "zod";
import * as field from "@/lib/model/fields";
import { epoch } from "@/lib/model/time";
import { statusCounts } from "@/lib/model/views/fleet";
import { read } from "@/lib/platform/context";
import { countByStatus, loadBoard } from "./store";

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
    };
  },
});
