import { z } from "zod";
import { annotateCard, cancelCard, loadOpenCard, release, requireMayRelease } from "@/lib/cards";
import { requireAssignee } from "@/lib/cards/forms";
import { type ChangeKind, DOC_LIMITS, isDocHold } from "@/lib/model/doc-watch";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { changeView } from "@/lib/model/views/doc-watch";
import { boardScope, forbid, read, type WriteContext, write } from "@/lib/platform/context";
import { heldGuard } from "./guards";
import { loadSite, visibleSites } from "./store";

export const listHeld = read({
  summary: "List the pages whose cards wait for a reviewer, oldest first",
  route: "GET /docs/held",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    site: field.rowId.optional(),
    after: field.cardId.optional().describe("The last card of the page before"),
    limit: z.int().min(1).max(DOC_LIMITS.decided).default(DOC_LIMITS.decided),
  }),
  output: z.object({ items: z.array(changeView), total: z.int() }),
  async run(ctx, { board, site, after, limit }) {
    if (site !== undefined) await loadSite(ctx, site);
    const sites = (await visibleSites(ctx, board)).filter(({ id }) => id === (site ?? id));
    const where = { siteId: { in: sites.map(({ id }) => id) }, held: true };
    const last = after ? await ctx.db.docChange.findUnique({ where: { cardId: after }, select: { id: true } }) : null;
    const changes = await ctx.db.docChange.findMany({
      where: { ...where, id: { gt: last?.id ?? 0 } },
      omit: { diff: true },
      orderBy: { id: "asc" },
      take: limit,
    });
    const cards = await ctx.db.card.findMany({
      where: { id: { in: changes.map(({ cardId }) => cardId) } },
      select: { id: true, boardSlug: true, assignee: true },
    });
    const byId = new Map(cards.map((card) => [card.id, card]));
    const items = changes.flatMap(({ cardId: id, siteId, kind, url, title }) => {
      const card = byId.get(id);
      if (!card) return [];
      return { id, board: card.boardSlug, site: siteId, kind: kind as ChangeKind, url, title, assignee: card.assignee };
    });
    return { items, total: await ctx.db.docChange.count({ where }) };
  },
});

export const showDiff = read({
  summary: "Show the text diff behind a page's card",
  route: "GET /docs/changes/{card}",
  access: ["read"],
  input: z.strictObject({ card: field.cardId }),
  output: z.object({ url: z.string(), diff: z.string() }),
  async run(ctx, { card }) {
    const where = { cardId: card, site: boardScope(ctx.actor) };
    const change = await ctx.db.docChange.findFirst({ where, select: { url: true, diff: true } });
    if (!change) throw new Refusal("not_found", `${card} is not the card of a watched page.`);
    return change;
  },
});

const decision = z.strictObject({
  ids: z.array(field.cardId).min(1).max(DOC_LIMITS.decided),
  decision: z.enum(["release", "dismiss"]),
  assignee: field.name.optional().describe("Who works the released cards, in place of their own assignee"),
  reason: field.note.optional().describe("Kept as a comment on each"),
});

export const decideHeld = write({
  summary: "Release or dismiss the held cards of pages. All of them change, or none",
  route: "POST /docs/decisions",
  access: ["review"],
  input: decision,
  guard: heldGuard,
  output: z.object({ ids: z.array(z.string()) }),
  async run(ctx, input) {
    if (ctx.actor.kind === "run") throw forbid("Only a person may decide on these cards.");
    if (input.assignee) await requireAssignee(ctx, input.assignee, "assignee");
    const ids = [...new Set(input.ids)];
    for (const id of ids) await decide(ctx, id, input);
    return { ids };
  },
});

async function decide(ctx: WriteContext, id: string, input: z.output<typeof decision>): Promise<unknown> {
  let { card } = await loadOpenCard(ctx, { id });
  if (!isDocHold(card)) {
    const successor = await successorOf(ctx, id);
    const cause = successor
      ? `the page of ${id} has changed again, and ${successor} now waits in its place`
      : `${id} is ${card.status}, and no page that waits for a decision`;
    throw new Refusal("conflict", `No card was changed: ${cause}.`, { cards: [id] });
  }
  requireMayRelease(ctx.actor, card);
  if (input.decision === "dismiss") return cancelCard(ctx, card, "archive", input.reason);
  const assignee = input.assignee ?? card.assignee;
  if (assignee === null) {
    const message = `No card was changed: ${id} has no assignee, so nothing would work it. Choose a lane.`;
    throw new Refusal("invalid", message, { field: "assignee" });
  }
  if (assignee !== card.assignee) {
    card = await annotateCard(ctx, card, {
      event: "assigned",
      payload: { assignee, previous: card.assignee },
      set: { assignee },
    });
  }
  return release(ctx, card, "unblock", input.reason);
}

async function successorOf({ db }: WriteContext, cardId: string): Promise<string | undefined> {
  const page = await db.docChange.findUnique({ where: { cardId }, select: { siteId: true, url: true } });
  const later = page && (await db.docChange.findFirst({ where: { ...page, held: true }, select: { cardId: true } }));
  return later?.cardId;
}
