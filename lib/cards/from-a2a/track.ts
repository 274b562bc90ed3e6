import { z } from "zod";
import { archiveCard, type CardRow, loadCard } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { INBOUND_STATES, inboundView } from "@/lib/model/views/inbound";
import { boardScope, read, tenantsMatching, write } from "@/lib/platform/context";
import { STATE_COLUMNS, stateOf, toInboundView } from "./view";

export const showInbound = read({
  summary: "Show a card as an A2A client sees it",
  route: "GET /inbound/{id}",
  access: ["read"],
  input: z.strictObject({ id: field.cardId }),
  output: inboundView,
  run: async (ctx, ref) => toInboundView(ctx, await loadCard(ctx, ref)),
});

export const cancelInbound = write({
  summary: "Cancel a card, unless it is done",
  route: "POST /inbound/{id}/cancel",
  access: ["tend", "route"],
  input: z.strictObject({ id: field.cardId }),
  output: inboundView,
  async run(ctx, ref) {
    const card = await loadCard(ctx, ref);
    if (card.completedAt !== null) throw new Refusal("conflict", `${card.id} is done, and cannot be cancelled.`);
    if (card.status !== "archived") await archiveCard.run(ctx, ref, undefined);
    return toInboundView(ctx, await loadCard(ctx, ref));
  },
});

export const listInbound = read({
  summary: "List the cards that the caller's A2A messages made, the last to move first",
  route: "GET /inbound",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    tenant: field.label.optional(),
    context_id: field.label.optional(),
    state: z.enum(INBOUND_STATES).optional(),
    since: field.instant.optional().describe("Only those that moved at this time or later"),
    cursor: z
      .string()
      .regex(/^\d{1,15}-\d{1,9}$/, "must be the one that the page before gave")
      .optional(),
    limit: z.int().min(1).max(100).default(50),
  }),
  output: z.object({ items: z.array(inboundView), total: z.int(), next: z.string().nullable() }),
  async run(ctx, { board, tenant, context_id: contextId, state, since, cursor, limit }) {
    const { actor, db } = ctx;
    const tenants = await tenantsMatching(ctx, tenant, board);
    const sent = await db.card.findMany({
      where: {
        ...boardScope(actor, board),
        tenant: tenants && { in: tenants },
        createdByKey: actor.key,
        hiddenAt: null,
        statusSince: { gte: since },
        inbound: { some: { contextId } },
      },
      select: STATE_COLUMNS,
      orderBy: [{ statusSince: "desc" }, { seq: "desc" }],
    });
    // A task's state depends on who asks, so the database cannot filter by it.
    const matches: typeof sent = [];
    for (const card of sent) if (!state || (await stateOf(ctx, card as CardRow)) === state) matches.push(card);

    const [time = Infinity, seq = 0] = cursor?.split("-").map(Number) ?? [];
    const rest = matches.filter((card) => (card.statusSince.getTime() - time || card.seq - seq) < 0);
    const page = rest.slice(0, limit);
    const last = rest.length > limit ? page.at(-1) : undefined;
    return {
      items: await Promise.all(page.map(async ({ id }) => toInboundView(ctx, await loadCard(ctx, { id })))),
      total: matches.length,
      next: last ? `${last.statusSince.getTime()}-${last.seq}` : null,
    };
  },
});
