import { z } from "zod";
import { type CardRow, loadCard, noteOnCard, requireProvable, unusedCardId } from "@/lib/cards";
import { syncAttention } from "@/lib/cards/attention";
import { loadBoard, loadOpenBoard } from "@/lib/cards/boards";
import { seesBoard } from "@/lib/model/access";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { personJson } from "@/lib/model/json-columns";
import { LIMITS } from "@/lib/model/limits";
import { type PortResult, portResult } from "@/lib/model/views/transfer";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { copyBelongings } from "./belongings";
import { checksOf, isFinished, LEFT_BEHIND, landingOf, standingOf, workspaceOf } from "./columns";
import { type Copies, copyLinks, unfinishedParents } from "./links";
import { counterpartOn } from "./origins";

export const portCards = write({
  summary: "Copy cards to another board, with their checks, holds, files and links. A second time changes nothing",
  route: "POST /ports",
  access: ["route"],
  input: z.strictObject({
    ids: z.array(field.cardId).min(1).max(LIMITS.portedCards),
    to: field.boardSlug.describe("The board that gets the copies"),
    board: field.boardSlug.optional().describe("Refuse unless the cards are on this board"),
  }),
  output: portResult,
  async run(ctx, { ids, to, board }) {
    const target = await loadOpenBoard(ctx, to);
    const cards: PortResult["cards"] = [];
    const sources: CardRow[] = [];
    const copies = new Map<string, string>();
    const drawn = new Set<string>();
    for (const id of new Set(ids)) {
      const source = await loadCard(ctx, { id, board });
      if (source.boardSlug === to) throw new Refusal("conflict", `${id} is already on "${to}".`, { field: "to" });
      const there = await counterpartOn(ctx, to, id);
      if (there) {
        cards.push({ source: id, id: there.id, status: there.status, created: false });
        continue;
      }
      let copyId = await unusedCardId(ctx);
      while (drawn.has(copyId)) copyId = await unusedCardId(ctx);
      drawn.add(copyId);
      copies.set(id, copyId);
      sources.push(source);
    }
    const warnings: string[] = [];
    // In the order of creation, which decides among cards of one priority.
    for (const source of sources.sort((a, b) => a.seq - b.seq)) {
      const { id, status } = await copyCard(ctx, source, target, copies, warnings);
      cards.push({ source: source.id, id, status, created: true });
    }
    warnings.push(...(await copyLinks(ctx, to, copies)));
    const live = sources.filter((card) => !card.reference && ["todo", "ready", "scheduled"].includes(card.status));
    if (live.length > 0) {
      const named =
        live
          .slice(0, 5)
          .map((card) => card.id)
          .join(", ") + (live.length > 5 ? " and others" : "");
      warnings.push(`The originals can still start too (${named}). Archive them if the work is to be done once.`);
    }
    const places = new Map(ids.map((id, place) => [id, place]));
    cards.sort((a, b) => (places.get(a.source) ?? 0) - (places.get(b.source) ?? 0));
    return { board: to, cards, warnings };
  },
});

async function copyCard(
  ctx: WriteContext,
  source: CardRow,
  target: Board,
  copies: Copies,
  warnings: string[],
): Promise<CardRow> {
  const id = copies.get(source.id) as string;
  const boardSlug = target.slug;
  const parents = await unfinishedParents(ctx, source.id, boardSlug, copies);
  const { reviewsId, revertsId } = source;
  const data = {
    ...source,
    ...LEFT_BEHIND,
    ...workspaceOf(source, id),
    ...(await checksOf(ctx, source, await loadBoard(ctx, source.boardSlug), target)),
    ...standingOf(source, parents),
    seq: undefined,
    id,
    boardSlug,
    reviewsId: reviewsId && (copies.get(reviewsId) ?? (await counterpartOn(ctx, boardSlug, reviewsId))?.id ?? null),
    revertsId: revertsId && (copies.get(revertsId) ?? revertsId),
    landing: landingOf(source),
    requesterId: await requesterOn(ctx, boardSlug, source.requesterId),
    updatedAt: ctx.now,
    statusSince: ctx.now,
  };
  if (!isFinished(data) && !data.reference && data.status !== "triage") {
    await requireProvable(ctx, target, data).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      throw new Refusal(error.code, `${source.id} could never pass on "${boardSlug}". ${error.message}`);
    });
  }
  const copy = (await ctx.db.card.create({ data })) as CardRow;
  const origin = { sourceId: source.id, sourceBoard: source.boardSlug };
  await ctx.db.port.createMany({
    data: { ...origin, copyId: id, boardSlug, portedBy: ctx.actor.name, createdAt: ctx.now },
  });
  await copyBelongings(ctx, source, copy);
  const payload = { assignee: copy.assignee, status: copy.status, reason: copy.holdReason ?? undefined };
  await noteOnCard(ctx, copy, { event: "ported_in", payload }, copy.status);
  await syncAttention(ctx, null, copy);
  if (copy.holdReason !== source.holdReason) warnings.push(`${id} is held. ${copy.holdReason}`);
  else if (copy.status === "triage" && parents.behind.length > 0) {
    warnings.push(`${id} is in triage, and no longer waits for ${parents.behind.join(", ")}, which was not copied.`);
  }
  return copy;
}

/** A question for someone who cannot see the board would reach nobody. */
async function requesterOn(ctx: Context, board: string, id: number | null): Promise<number | null> {
  const person = id === null ? null : await ctx.db.person.findUnique({ where: { id }, select: { boards: true } });
  return person && seesBoard({ boards: personJson.boards.read(person) }, board) ? id : null;
}
