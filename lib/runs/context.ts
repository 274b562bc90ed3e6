import { z } from "zod";
import { type CardRow, gatesOf, loadCard, toCardView, toCommentView } from "@/lib/cards";
import { loadIntents } from "@/lib/cards/intents";
import { boundTenant, renderMemory } from "@/lib/learning/memory";
import { visiblePatches } from "@/lib/learning/patches";
import * as field from "@/lib/model/fields";
import { refusalsBefore } from "@/lib/model/landing-words";
import { epoch } from "@/lib/model/time";
import { type Context, read } from "@/lib/platform/context";
import { CONTEXT_COMMENTS } from "@/lib/runs/steering";
import { type ContextFile, renderContext } from "./context-text";
import { toHandoffView } from "./handoff-record";
import { toRunView } from "./list";

const MAX = { patches: 40, parents: 200, runs: 10, comments: CONTEXT_COMMENTS, files: 200, intents: 100 };

export const cardContext = read({
  summary: "Show what a card's worker is told",
  route: "GET /boards/{board}/cards/{id}/context",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: z.object({ context: z.string().describe("Markdown") }),
  async run(ctx, ref) {
    const card = await loadCard(ctx, ref);
    return { context: [(await buildContext(ctx, card)).text, ...(await memoryFor(ctx, card))].join("\n") };
  },
});

/** A worker that reads the context of another tenant's card does not get that tenant's memory with it. */
async function memoryFor(ctx: Context, { boardSlug: board, tenant }: CardRow): Promise<string[]> {
  const bound = await boundTenant(ctx);
  return bound === undefined || bound === tenant ? renderMemory(ctx.app.home, { board, tenant }) : [];
}

/** The worker's context, and the files that the runner should lay out for it under `inputsFolder`. */
export async function buildContext(
  ctx: Context,
  card: CardRow,
  inputsFolder?: string,
): Promise<{ text: string; files: ContextFile[] }> {
  const own = { cardId: card.id };
  const gating = { childId: card.id, kind: "gates" };
  const links = await ctx.db.link.findMany({
    where: gating,
    select: { parent: { select: { id: true, title: true, status: true, handoffId: true, completedAt: true } } },
    orderBy: { parent: { seq: "asc" } },
    take: MAX.parents,
  });
  const handoffs = await ctx.db.handoff.findMany({
    where: { id: { in: links.flatMap(({ parent }) => (parent.completedAt && parent.handoffId) || []) } },
  });
  const parents = links.map(({ parent }) => {
    const handoff = handoffs.find((candidate) => candidate.id === parent.handoffId);
    return {
      id: parent.id,
      title: parent.title,
      status: parent.status,
      handoff: handoff ? toHandoffView(handoff) : null,
    };
  });
  const runs = await ctx.db.run.findMany({ where: own, orderBy: { id: "desc" }, take: MAX.runs + 1 });
  const comments = await ctx.db.comment.findMany({ where: own, orderBy: { id: "desc" }, take: MAX.comments });
  const attachments = await ctx.db.attachment.findMany({
    where: { ...own, removedAt: null },
    orderBy: { id: "desc" },
    take: MAX.files,
  });
  const sentBack = await ctx.db.comment.findFirst({
    where: { ...own, move: { in: ["request_changes", "reopen_review"] } },
    orderBy: { id: "desc" },
  });
  const submitted =
    card.queue === "review" && card.handoffId && (await ctx.db.handoff.findUnique({ where: { id: card.handoffId } }));
  const underReview = submitted ? toHandoffView(submitted) : null;
  const refused = underReview ? await ctx.db.handoff.findMany({ where: { ...own, accepted: false } }) : [];

  const files = placeFiles([
    ...attachments.map(({ id, filename, size }) => ({ attachment_id: id, card: card.id, filename, size })),
    ...parents.flatMap(
      (parent) => parent.handoff?.artifacts.map((artifact) => ({ ...artifact, card: parent.id })) ?? [],
    ),
  ]);
  const text = renderContext({
    now: epoch(ctx.now),
    card: { ...toCardView(card), gates: await gatesOf(ctx, card) },
    feedback: runs.find((run) => run.id === card.currentRunId)?.feedback ?? null,
    sentBack: sentBack && toCommentView(sentBack),
    underReview,
    refusedEarlier: underReview ? refusalsBefore(underReview, refused.map(toHandoffView)) : [],
    parents,
    parentCount: await ctx.db.link.count({ where: gating }),
    attempts: runs
      .filter((run) => run.endedAt)
      .slice(0, MAX.runs)
      .map(toRunView),
    comments: comments.map(toCommentView),
    commentCount: await ctx.db.comment.count({ where: own }),
    intents: await loadIntents(ctx, card.id, MAX.intents),
    intentCount: await ctx.db.intent.count({ where: own }),
    patches: await ctx.db.patch.findMany({
      where: { ...own, status: { not: "superseded" }, ...(await visiblePatches(ctx)) },
      select: { id: true, target: true, status: true, note: true },
      orderBy: { id: "desc" },
      take: MAX.patches,
    }),
    files,
    inputsFolder,
  });
  return { text, files };
}

/** The newest file of a name gets `<card>/<name>`; an older namesake goes in a folder of its own. */
function placeFiles(files: Omit<ContextFile, "path">[]): ContextFile[] {
  const taken = new Set<string>();
  return files.slice(0, MAX.files).map(({ attachment_id, card, filename, size }) => {
    const plain = `${card}/${filename}`;
    const path = taken.has(plain.toLowerCase()) ? `${card}.${attachment_id}/${filename}` : plain;
    taken.add(plain.toLowerCase());
    return { attachment_id, card, filename, size, path };
  });
}
