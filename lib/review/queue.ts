import { z } from "zod";
import { loadFaces } from "@/lib/cards";
import { openBoardSlugs } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { cardFace } from "@/lib/model/views/card";
import { type Destination, destinationView } from "@/lib/model/views/landing";
import { type Context, read } from "@/lib/platform/context";
import type { Prisma } from "@/lib/platform/db";
import { countHeldUp } from "./held-up";
import { destinationOf } from "./landing/destination";
import { risksOf } from "./risk";

const queueItem = cardFace.extend({
  holds_up: z.int().describe("Its unfinished descendants"),
  may_hold_up_more: z.boolean().describe("The graph was too large to count them all"),
  hash: z.string().nullable().describe("Of the hand-off under review"),
  low_risk: z.boolean().describe("It can be decided in bulk"),
  submitted_by_caller: z.boolean().describe("If so, the caller cannot approve it"),
  risks: z.array(z.string()).describe("Why it is not low-risk"),
  destination: destinationView.nullable().describe("Null if it has no commit to land"),
});

export const reviewQueue = read({
  summary: "List the cards in review: those that hold up the most work first, then by priority and age",
  route: "GET /review",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug.optional(), limit: z.int().min(0).max(500).default(100) }),
  output: z.object({ items: z.array(queueItem), total: z.int() }),
  async run(ctx, { board, limit }) {
    const where = { boardSlug: { in: await openBoardSlugs(ctx, board) }, status: "review" };
    const { _sum } = await ctx.db.tally.aggregate({ where, _sum: { count: true } });
    // An approved card stays in review until it has landed, but needs no reviewer.
    const landing = await ctx.db.direct.all("Card", { landing: "queued" }, ["boardSlug", "status"]);
    const approved = landing.filter((card) => card.status === "review" && where.boardSlug.in.includes(card.boardSlug));
    const total = (_sum.count ?? 0) - approved.length;
    const undecided = approved.length === 0 ? where : { ...where, OR: [{ landing: null }, { landing: "failed" }] };
    return { items: limit === 0 || total === 0 ? [] : await loadItems(ctx, undecided, limit), total };
  },
});

async function loadItems(
  ctx: Context,
  where: Prisma.CardWhereInput,
  limit: number,
): Promise<z.output<typeof queueItem>[]> {
  const { counts: heldUp, isCut } = await countHeldUp(ctx, where);
  const holdsUp = ({ id }: { id: string }): number => heldUp.get(id) ?? 0;
  const orderBy: Prisma.CardOrderByWithRelationInput[] = [{ priority: "desc" }, { statusSince: "asc" }, { seq: "asc" }];
  const holding = await loadFaces(ctx, { where: { id: { in: [...heldUp.keys()] } }, orderBy });
  const urgent = await loadFaces(ctx, { where, orderBy, take: limit });
  const faces = [
    ...holding.toSorted((a, b) => holdsUp(b) - holdsUp(a)),
    ...urgent.filter((face) => !heldUp.has(face.id)),
  ].slice(0, limit);

  const cards = await ctx.db.card.findMany({
    where: { id: { in: faces.map((face) => face.id) } },
    select: {
      ...{ id: true, consequence: true, mark: true, handoffId: true, board: true },
      ...{ repoPath: true, repoName: true, targetBranch: true },
    },
  });
  const handoffs = await ctx.db.handoff.findMany({
    where: { id: { in: cards.flatMap((card) => card.handoffId ?? []) } },
    select: { cardId: true, hash: true, checks: true, changes: true },
  });
  const handoffOf = new Map(handoffs.map((handoff) => [handoff.cardId, handoff]));
  const own = await ctx.db.direct.all("Handoff", { cardId: cards.map(({ id }) => id), submittedByKey: ctx.actor.key }, [
    "cardId",
  ]);
  const patches = await ctx.db.patch.findMany({
    where: { cardId: { in: cards.map((card) => card.id) }, status: "open" },
    select: { cardId: true },
  });
  const proposing = new Set(patches.map((patch) => patch.cardId));
  const risksOfCard = new Map(
    cards.map((card) => [card.id, risksOf(card, card.board, handoffOf.get(card.id), proposing.has(card.id))]),
  );
  const destinations = new Map<string, Destination | null>();
  for (const card of cards) destinations.set(card.id, await destinationOf(ctx, card, handoffOf.get(card.id)));
  return faces.map((face) => {
    const risks = risksOfCard.get(face.id) ?? [];
    const hash = handoffOf.get(face.id)?.hash ?? null;
    const destination = destinations.get(face.id) ?? null;
    return {
      ...face,
      holds_up: holdsUp(face),
      may_hold_up_more: isCut(face.id),
      hash,
      low_risk: risks.length === 0,
      submitted_by_caller: own.some(({ cardId }) => cardId === face.id),
      risks,
      destination,
    };
  });
}
