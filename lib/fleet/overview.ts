import { z } from "zod";
import { countByStatus } from "@/lib/cards/boards";
import { boardSummary } from "@/lib/model/views/fleet";
import { boardScope, read } from "@/lib/platform/context";
import { loadFleet } from "./status";

export const fleetBoards = read({
  summary: "Show every open board: its counts, what needs a person, its slots, spend and pause",
  route: "GET /fleet/boards",
  access: ["read"],
  input: z.strictObject({}),
  output: z.array(boardSummary),
  async run(ctx) {
    const { boards } = await loadFleet(ctx);
    const names = await ctx.db.board.findMany({
      where: { slug: boardScope(ctx.actor).boardSlug },
      select: { slug: true, name: true },
    });
    const tallies = await ctx.db.tally.findMany({ where: boardScope(ctx.actor) });
    const needs = await ctx.db.attention.groupBy({
      by: ["boardSlug"],
      // The notice that a watched card has finished holds nothing up, so it is not counted.
      where: { resolvedAt: null, kind: { not: "watched" } },
      _count: true,
    });
    return boards.map((board) => ({
      ...board,
      name: names.find(({ slug }) => slug === board.slug)?.name ?? board.slug,
      counts: countByStatus(tallies.filter((tally) => tally.boardSlug === board.slug)),
      needs_person: needs.find((need) => need.boardSlug === board.slug)?._count ?? 0,
    }));
  },
});
