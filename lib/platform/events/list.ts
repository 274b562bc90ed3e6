import { z } from "zod";
import { can } from "@/lib/model/access";
import { type EventKind, readPayload, type StoredPayload } from "@/lib/model/events";
import * as field from "@/lib/model/fields";
import { eventJson } from "@/lib/model/json-columns";
import { type EventView, eventView } from "@/lib/model/views/history";
import { boardScope, type Context, read, tenantsMatching } from "@/lib/platform/context";
import type { Event, Prisma } from "@/lib/platform/db";
import { serveEvents } from "./served";

const PAGE = 500;

export const listEvents = read({
  summary: "Read events after a cursor",
  route: "GET /events",
  access: ["read"],
  input: z.strictObject({
    cursor: z.int().min(0).optional().describe("Omit it to learn the present cursor"),
    board: field.boardSlug.optional(),
    task_id: field.cardId.optional(),
    assignee: field.name.optional(),
    tenant: field.label.optional(),
    kinds: z.array(field.label).max(100).optional(),
  }),
  output: z.object({ events: z.array(eventView), cursor: z.int(), more: z.boolean() }),
  async run(ctx, { cursor, board, task_id, assignee, tenant, kinds }) {
    if (cursor === undefined) return { events: [], cursor: await latestCursor(ctx), more: false };
    const page = await readEvents(ctx, cursor, board, { cardId: task_id, kind: kinds && { in: kinds } });
    if (page.events.length === 0) return page;
    const tenants = await tenantsMatching(ctx, tenant, board);
    if (assignee === undefined && tenants === undefined) return page;
    const ids = [...new Set(page.events.flatMap((event) => event.task_id ?? []))];
    const cards = await ctx.db.card.findMany({
      where: { id: { in: ids }, assignee, tenant: tenants && { in: tenants } },
      select: { id: true },
    });
    const wanted = new Set<string | null>(cards.map((card) => card.id));
    return { ...page, events: page.events.filter((event) => wanted.has(event.task_id)) };
  },
});

/** One page of what the actor may see. The cursor moves past hidden events too, so none is scanned twice. */
export async function readEvents(
  ctx: Context,
  cursor: number,
  board?: string,
  filter: Prisma.EventWhereInput = {},
): Promise<{ events: EventView[]; cursor: number; more: boolean }> {
  const rows = await ctx.db.event.findMany({
    where: { id: { gt: cursor }, AND: [filter, visibleEvents(ctx, board)] },
    orderBy: { id: "asc" },
    take: PAGE,
  });
  const pageEnd = rows[PAGE - 1]?.id;
  return {
    events: await serveEvents(ctx, rows),
    cursor: pageEnd ?? (await latestCursor(ctx)),
    more: pageEnd !== undefined,
  };
}

function visibleEvents({ actor }: Context, board?: string): Prisma.EventWhereInput {
  if (board !== undefined) return boardScope(actor, board);
  if (can(actor, "install")) return {};
  // Who has an account or a token is for admins to know; lanes and pauses concern everyone.
  const shared = { boardSlug: null, OR: [{ kind: { startsWith: "lane_" } }, { kind: { startsWith: "fleet_" } }] };
  return { OR: [{ boardSlug: { not: null }, ...boardScope(actor) }, shared] };
}

export async function latestCursor(ctx: Context): Promise<number> {
  const latest = await ctx.db.event.findFirst({ orderBy: { id: "desc" }, select: { id: true } });
  return latest?.id ?? 0;
}

/** The payload of a row that was found by its kind. */
export function payloadOf<Kind extends EventKind>(
  kind: Kind,
  event: Pick<Event, "payload"> | null,
): StoredPayload<Kind> {
  return readPayload(kind, eventJson.payload.read(event));
}
