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
import { type ContextFile, inputsOf, parentsOf } from "./context-inputs";
import { renderContext } from "./context-text";
import { toHandoffView } from "./handoff-record";
import { toRunView } from "./list";

const NEWEST = { patches: 40, runs: 10, comments: CONTEXT_COMMENTS, intents: 100 };

export const cardContext = read({
  summary: "Show what a card's worker is told",
  route: "GET /boards/{board}/cards/{id}/context",
  access: ["read"],
  input: z.strictObject({
    ...field.cardRef,
    whole: z.boolean().default(false).describe("With everything that is cut to fit a worker's prompt"),
  }),
  output: z.object({ context: z.string().describe("Markdown") }),
  async run(ctx, { whole, ...ref }) {
    const card = await loadCard(ctx, ref);
    return { context: [(await buildContext(ctx, card, { whole })).text, ...(await memoryFor(ctx, card))].join("\n") };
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
  { inputsFolder, whole = false }: { inputsFolder?: string; whole?: boolean },
): Promise<{ text: string; isCut: boolean; files: ContextFile[] }> {
  const own = { cardId: card.id };
  const take: Partial<typeof NEWEST> = whole ? {} : NEWEST;
  const parents = await parentsOf(ctx, card);
  const ended = { ...own, endedAt: { not: null } };
  const runs = await ctx.db.run.findMany({ where: ended, orderBy: { id: "desc" }, take: take.runs });
  const current = card.currentRunId === null ? null : await ctx.db.direct.one("Run", { id: card.currentRunId });
  const said = { ...own, deletedAt: null };
  const comments = await ctx.db.comment.findMany({ where: said, orderBy: { id: "desc" }, take: take.comments });
  const intents = await loadIntents(ctx, card.id, take.intents);
  const proposed = { ...own, status: { not: "superseded" }, ...(await visiblePatches(ctx)) };
  const patches = await ctx.db.patch.findMany({
    where: proposed,
    select: { id: true, target: true, status: true, note: true },
    orderBy: { id: "desc" },
    take: take.patches,
  });
  const sentBack = await ctx.db.comment.findFirst({
    where: { ...said, move: { in: ["request_changes", "reopen_review"] } },
    orderBy: { id: "desc" },
  });
  const submitted =
    card.queue === "review" && card.handoffId && (await ctx.db.handoff.findUnique({ where: { id: card.handoffId } }));
  const underReview = submitted ? toHandoffView(submitted) : null;
  const refused = underReview ? await ctx.db.handoff.findMany({ where: { ...own, accepted: false } }) : [];
  const { files, gone } = await inputsOf(ctx, card.id, underReview, parents);

  const rendered = renderContext({
    now: epoch(ctx.now),
    card: { ...toCardView(card), gates: await gatesOf(ctx, card) },
    feedback: current?.feedback ?? null,
    sentBack: sentBack && toCommentView(sentBack),
    underReview,
    refusedEarlier: underReview ? refusalsBefore(underReview, refused.map(toHandoffView)) : [],
    parents,
    attempts: runs.map(toRunView),
    attemptCount: runs.length === take.runs ? await ctx.db.run.count({ where: ended }) : runs.length,
    comments: comments.map(toCommentView),
    commentCount: comments.length === take.comments ? await ctx.db.comment.count({ where: said }) : comments.length,
    intents,
    intentCount: intents.length === take.intents ? await ctx.db.intent.count({ where: own }) : intents.length,
    patches,
    patchCount: patches.length === take.patches ? await ctx.db.patch.count({ where: proposed }) : patches.length,
    files,
    gone,
    inputsFolder,
    whole,
  });
  return { ...rendered, files };
}
