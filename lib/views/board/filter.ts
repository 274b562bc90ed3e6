import { z } from "zod";
import { VITAL_COLUMNS, withVitals } from "@/lib/cards";
import { type BoardFilter, NOBODY } from "@/lib/model/board-view";
import * as field from "@/lib/model/fields";
import { NOT_LANDED } from "@/lib/model/repositories";
import { STATUSES, type Status } from "@/lib/model/statuses";
import { type Context, tenantsMatching } from "@/lib/platform/context";
import type { Prisma } from "@/lib/platform/db";
import { offersOf } from "@/lib/runs/lanes";

export const filterFields = {
  assignee: field.label.toLowerCase().optional().describe(`A lane or a person, or ${NOBODY} for unassigned cards`),
  tenant: field.label.optional().describe("Only this tenant's cards, in any letter case"),
  priority: field.priority.optional().describe("This priority or a larger one"),
  q: field.label.optional().describe("Words in the card, its comments or its hand-offs"),
  problems: z.boolean().optional().describe("Only cards that are blocked, failing, silent or cannot start"),
  unlanded: z.boolean().optional().describe("Only cards whose accepted work has not landed"),
};

export const groupField = z.literal("lane").optional().describe("Split each column by assignee");

export interface Tally {
  status: Status;
  lane: string;
  count: number;
}

type Where = Prisma.CardWhereInput;

export function inLane(lane: string | undefined): Where {
  return lane === undefined ? {} : { assignee: lane === NOBODY ? null : lane };
}

/** The cards of a board that pass a filter, but for its text. */
export async function filterCards(ctx: Context, board: string, filter: BoardFilter): Promise<Where> {
  const { assignee, tenant, priority, problems } = filter;
  const tenants = await tenantsMatching(ctx, tenant, board);
  const tests: Where[] = [inLane(assignee), { tenant: tenants && { in: tenants } }];
  if (priority !== undefined) tests.push({ priority: { gte: priority } });
  if (problems) tests.push(await inTrouble(ctx, board));
  if (filter.unlanded) tests.push({ landing: { in: [...NOT_LANDED] }, status: { not: "archived" } });
  return { boardSlug: board, hiddenAt: null, AND: tests };
}

/** What is wrong with the card itself. A pause or a dead dispatcher holds every card, and has a banner. */
async function inTrouble(ctx: Context, boardSlug: string): Promise<Where> {
  const lanes = await ctx.db.lane.findMany({ select: { name: true, remote: true } });
  const people = await ctx.db.person.findMany({ where: { disabledAt: null }, select: { name: true } });
  const hosts = await ctx.db.host.findMany();
  const away = hosts.filter((host) => host.lostAt !== null || host.revokedAt !== null);
  const offered = hosts.flatMap((host) =>
    away.includes(host) ? [] : offersOf(host).filter(({ refused }) => !refused),
  );
  const known = new Set([...lanes.filter(({ remote }) => !remote), ...offered, ...people].map(({ name }) => name));
  const queued = await ctx.db.tally.findMany({ where: { boardSlug, status: "ready", count: { gt: 0 } } });
  const unknown = queued.map(({ assignee }) => assignee).filter((name) => !known.has(name));
  const runs = await ctx.db.run.findMany({
    where: { releasedAt: null, boardSlug },
    select: { ...VITAL_COLUMNS, judgeErrors: true },
  });
  const stalled = (await withVitals(ctx, runs)).filter(
    (run) => (run.phase === "judging" && run.judgeErrors > 0) || run.asking !== undefined || run.silentSince,
  );
  return {
    status: { in: ["todo", "ready", "running", "blocked"] },
    OR: [
      { status: "blocked" },
      { status: "todo", orphaned: true },
      { status: "ready", OR: [{ assignee: null }, { assignee: { in: unknown } }, { failures: { gt: 0 } }] },
      { status: "ready", workspaceHost: { in: away.map(({ name }) => name) } },
      { status: "running", currentRunId: { in: stalled.map((run) => run.id) } },
    ],
  };
}

/** How many cards pass, by status and assignee. The stored tallies answer unless the filter looks into cards. */
export async function tallyCards(ctx: Context, board: string, filter: BoardFilter, where: Where): Promise<Tally[]> {
  const { assignee, tenant, priority, problems } = filter;
  if (tenant === undefined && priority === undefined && !problems && !filter.unlanded) {
    const stored = await ctx.db.tally.findMany({
      where: { boardSlug: board, assignee: assignee === NOBODY ? "" : assignee, count: { gt: 0 } },
    });
    return stored.map((row) => ({ status: row.status as Status, lane: row.assignee || NOBODY, count: row.count }));
  }
  const groups = await ctx.db.card.groupBy({
    by: ["status", "assignee"],
    // Naming the statuses lets the indexes that start with them serve the rest of the filter.
    where: { AND: [where, { status: { in: [...STATUSES] } }] },
    _count: true,
  });
  return groups.map((row) => ({ status: row.status as Status, lane: row.assignee ?? NOBODY, count: row._count }));
}
