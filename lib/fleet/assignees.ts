import { z } from "zod";
import { countByStatus, loadBoard } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { statusCounts } from "@/lib/model/views/fleet";
import { read } from "@/lib/platform/context";

export const listAssignees = read({
  summary: "List every lane, and every name that a board's cards are assigned to",
  route: "GET /boards/{board}/assignees",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug }),
  output: z.array(
    z.object({
      name: z.string(),
      on_disk: z.boolean().describe("Hermes' name for it: a lane of this name exists"),
      counts: statusCounts,
      kind: z.string().nullable().describe("The lane's kind, person, or null for a name that resolves to nothing"),
      description: z.string(),
    }),
  ),
  async run(ctx, { board }) {
    await loadBoard(ctx, board);
    const lanes = await ctx.db.lane.findMany();
    const people = await ctx.db.person.findMany({ where: { disabledAt: null }, select: { name: true } });
    const tallies = await ctx.db.tally.findMany({
      where: { boardSlug: board, status: { not: "archived" }, assignee: { not: "" }, count: { gt: 0 } },
    });
    const names = new Set([...lanes.map((lane) => lane.name), ...tallies.map((tally) => tally.assignee)]);
    return [...names].sort().map((name) => {
      const lane = lanes.find((candidate) => candidate.name === name);
      return {
        name,
        on_disk: lane !== undefined,
        counts: countByStatus(tallies.filter((tally) => tally.assignee === name)),
        kind: lane?.kind ?? (people.some((person) => person.name === name) ? "person" : null),
        description: lane?.description ?? "",
      };
    });
  },
});
