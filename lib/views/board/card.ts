import { z } from "zod";
import {
  BRIEF_COLUMNS,
  type CardRow,
  consequenceOf,
  gatesOf,
  isAuthorOf,
  isRequester,
  isWorkerOf,
  loadCard,
  loadFaces,
  needsReview,
  toCardBrief,
  toCardView,
  toCommentView,
  watcherNames,
} from "@/lib/cards";
import { loadAttachments, removableAttachments } from "@/lib/cards/attachments";
import { loadBoard } from "@/lib/cards/boards";
import { loadFleet } from "@/lib/fleet";
import { patchesOfCard } from "@/lib/learning/patches";
import * as field from "@/lib/model/fields";
import { CONSEQUENCES, LINK_KINDS, type LinkKind } from "@/lib/model/statuses";
import { type CardFace, cardBrief, cardFace, cardView, sequel, whyView } from "@/lib/model/views/card";
import {
  attachmentView,
  commentView,
  eventView,
  handoffContent,
  handoffView,
  runView,
} from "@/lib/model/views/history";
import { destinationView, landingView } from "@/lib/model/views/landing";
import { patchView } from "@/lib/model/views/patches";
import { portView } from "@/lib/model/views/transfer";
import { explain } from "@/lib/model/why";
import { type Context, read } from "@/lib/platform/context";
import { serveEvents } from "@/lib/platform/events";
import { isUnderReview } from "@/lib/review";
import { waitingHandoff } from "@/lib/review/checks";
import { destinationOf, landingsOf } from "@/lib/review/landing";
import { hasSubmitted, serveHandoffs, toRunView } from "@/lib/runs";
import { portsOf } from "@/lib/upkeep/transfer";
import { allowedMoves, movesOn } from "./moves";
import { sequelsOf } from "./sequels";

const linkedCard = cardBrief.extend({ kind: z.enum(LINK_KINDS), side: z.enum(["parent", "child"]) });

export const showCard = read({
  summary: "Show a card with its whole history",
  route: "GET /boards/{board}/cards/{id}",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: z.object({
    task: cardView,
    latest_summary: z.string().nullable(),
    parents: z.array(z.string()),
    children: z.array(z.string()),
    comments: z.array(commentView),
    events: z.array(eventView),
    runs: z.array(runView),
    related: z.array(z.string()),
    links: z.array(linkedCard),
    attachments: z.array(attachmentView),
    handoffs: z.array(handoffView).describe("Oldest first; the last that was accepted is the one in force"),
    waiting_handoff: handoffContent
      .extend({ hash: z.string() })
      .nullable()
      .describe("One that is with GitHub or the judge"),
    landings: z.array(landingView).describe("Newest first"),
    destination: destinationView.nullable().describe("Null if the hand-off in force has no commit to land"),
    on_approval: z
      .array(sequel)
      .describe("What would become of each unfinished child. Empty unless it is under review"),
    patches: z.array(patchView).describe("Changes to skills, memory or config that its workers proposed"),
    why: whyView,
    face: cardFace,
    watchers: z.array(z.string()),
    ported_from: portView.nullable().describe("The card on another board that it is a copy of"),
    ported_to: z.array(portView),
    needs_review: z.boolean(),
    consequence: z.enum(CONSEQUENCES).describe("The card's or the board's, whichever is higher"),
    submitted_by_caller: z.boolean().describe("If so, the caller cannot approve it"),
    requested_by_caller: z.boolean().describe("If so, the caller can edit, answer and cancel it"),
    worked_by_caller: z.boolean().describe("If so, its open run is the caller's"),
    under_review: z.boolean().describe("In review, or claimed from there by a reviewer"),
    ...allowedMoves.shape,
    own_comments: z.array(z.int()).describe("The ids of those that the caller wrote"),
    removable_attachments: z.array(z.int()).describe("The ids of those that the caller may remove"),
  }),
  async run(ctx, ref) {
    const card = await loadCard(ctx, ref);
    const history = { where: { cardId: card.id }, orderBy: { id: "asc" } } as const;
    const runRows = await ctx.db.run.findMany(history);
    const runs = runRows.map(toRunView);
    const links = await loadLinks(ctx, card.id);
    const gating = (side: string): string[] =>
      links.filter((link) => link.kind === "gates" && link.side === side).map((link) => link.id);
    const board = await loadBoard(ctx, card.boardSlug);
    const face = await faceOf(ctx, card);
    const handoffs = await ctx.db.handoff.findMany(history);
    const comments = await ctx.db.comment.findMany(history);
    const inForce = handoffs.find(({ id }) => id === card.handoffId);
    const fleet = await loadFleet(ctx);
    return {
      task: { ...toCardView(card), gates: await gatesOf(ctx, card) },
      latest_summary: runs.findLast((run) => run.summary)?.summary ?? null,
      parents: gating("parent"),
      children: gating("child"),
      comments: comments.map(toCommentView),
      events: await serveEvents(ctx, await ctx.db.event.findMany(history)),
      runs,
      related: links.filter((link) => link.kind === "related").map((link) => link.id),
      links,
      attachments: await loadAttachments(ctx, card),
      handoffs: serveHandoffs(ctx.actor, handoffs),
      waiting_handoff: await waitingHandoff(ctx, card),
      landings: card.repoPath === null ? [] : await landingsOf(ctx, card.id),
      destination: await destinationOf(ctx, card, inForce),
      patches: await patchesOfCard(ctx, card.id),
      on_approval: isUnderReview(card) ? await sequelsOf(ctx, card, fleet) : [],
      why: explain(face, fleet),
      face,
      watchers: await watcherNames(ctx, card.id),
      ...(await portsOf(ctx, card.id)),
      needs_review: needsReview(card, board),
      consequence: consequenceOf(card, board),
      submitted_by_caller: await hasSubmitted(ctx, card, ctx.actor.key),
      requested_by_caller: isRequester(ctx.actor, card),
      worked_by_caller: runRows.some((run) => run.id === card.currentRunId && isWorkerOf(ctx.actor, run)),
      under_review: isUnderReview(card),
      ...(await movesOn(ctx, { card, board })),
      own_comments: comments.filter((comment) => isAuthorOf(ctx.actor, comment)).map(({ id }) => id),
      removable_attachments: await removableAttachments(ctx, card),
    };
  },
});

export const whyCard = read({
  summary: "Say why a card is not moving, who can move it, and how",
  route: "GET /boards/{board}/cards/{id}/why",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: whyView.extend({ id: z.string(), status: cardView.shape.status }),
  async run(ctx, ref) {
    const card = await loadCard(ctx, ref);
    return { id: card.id, status: card.status, ...explain(await faceOf(ctx, card), await loadFleet(ctx)) };
  },
});

async function faceOf(ctx: Context, card: CardRow): Promise<CardFace> {
  const [face] = await loadFaces(ctx, { where: { seq: card.seq } });
  if (!face) throw new Error(`${card.id} vanished from a snapshot`);
  return face;
}

async function loadLinks(ctx: Context, id: string): Promise<z.output<typeof linkedCard>[]> {
  const brief = { select: BRIEF_COLUMNS };
  const above = await ctx.db.link.findMany({
    where: { childId: id, parent: { tenant: ctx.actor.tenant } },
    select: { kind: true, parent: brief },
    orderBy: { parentId: "asc" },
  });
  const below = await ctx.db.link.findMany({
    where: { parentId: id, child: { hiddenAt: null, tenant: ctx.actor.tenant } },
    select: { kind: true, child: brief },
    orderBy: { childId: "asc" },
  });
  return [
    ...above.map((link) => ({ ...toCardBrief(link.parent), kind: link.kind as LinkKind, side: "parent" as const })),
    ...below.map((link) => ({ ...toCardBrief(link.child), kind: link.kind as LinkKind, side: "child" as const })),
  ];
}
