import { z } from "zod";
import { annotateCard, type CardRow, loadOpenCard, requireNoReviewingRun, requireOpenGate } from "@/lib/cards";
import { ensureRepository, methodOf } from "@/lib/cards/repositories";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { handoffJson } from "@/lib/model/json-columns";
import { LAND_METHODS, type LandMethod } from "@/lib/model/repositories";
import { type Context, forbid, requirePermission, type WriteContext, write } from "@/lib/platform/context";
import type { Handoff } from "@/lib/platform/db";
import { barredCommits, hasSubmitted, toHandoffView } from "@/lib/runs";
import { decisionFields, requireHash } from "../under-review";
import { awaitOutcome, landedCard, waitField, withLanding } from "./answer";

export const methodField = z
  .enum(LAND_METHODS)
  .optional()
  .describe("The way of landing that was shown; refused if the repository now lands in another");

export const landCard = write({
  summary: "Land a done card's accepted commit on its target branch",
  route: "POST /boards/{board}/cards/{id}/land",
  access: ["route", "approve"],
  guard: { field: "hash" },
  input: z.strictObject({ ...field.cardRef, hash: decisionFields.hash, method: methodField, wait: waitField }),
  output: landedCard,
  async run(ctx, { id, board, hash, method }) {
    const { card } = await loadOpenCard(ctx, { id, board });
    const handoff = await requireMayLand(ctx, card);
    requireHash(card, toHandoffView(handoff), hash);
    return withLanding(ctx, await queueLanding(ctx, card, handoff, method));
  },
  follow: (outer, { wait = true }, answer) => (wait ? awaitOutcome(outer, answer) : answer),
});

/** Returns the hand-off whose commit would land. */
export async function requireMayLand(ctx: Context, card: CardRow): Promise<Handoff> {
  requireNoReviewingRun(ctx);
  const { id, handoffId } = card;
  if (card.completedAt === null) {
    const how = card.status === "review" ? ` \`muster approve ${id} --merge\` approves it and lands it.` : "";
    throw new Refusal("conflict", `Only a done card can land, and ${id} is ${card.status}.${how}`);
  }
  const handoff = handoffId === null ? null : await ctx.db.direct.get("Handoff", { id: handoffId });
  if (!handoff || card.repoPath === null || !handoffJson.changes.read(handoff)?.file_count)
    throw new Refusal("conflict", `${id} has no commit to land.`);
  if (card.landing === "landed") throw new Refusal("conflict", `${id} has landed already.`);
  if (card.landing === "queued") throw new Refusal("conflict", `${id} is in the landing queue already.`);
  if (card.landing === "open") throw new Refusal("conflict", `${id} lands when its pull request is merged.`);
  if (!(await wasApproved(ctx, card))) {
    requirePermission(ctx.actor, ["approve"], "land work that no reviewer has approved");
    if (ctx.actor.kind !== "person" || (await hasSubmitted(ctx, card, ctx.actor.key)))
      throw forbid(`No reviewer has approved ${id}, so it takes a person who did not work on it to land it.`);
  }
  await requireAcceptedWork(ctx, card, handoff);
  return handoff;
}

export async function wasApproved(ctx: Context, card: { id: string }): Promise<boolean> {
  const last = await ctx.db.event.findFirst({
    where: { cardId: card.id, status: "done" },
    orderBy: { id: "desc" },
    select: { kind: true },
  });
  return last?.kind === "approved";
}

/** A commit takes its parents' unlanded work along. That must still be accepted, and none of it may hold anything erased. */
export async function requireAcceptedWork(ctx: Context, card: CardRow, handoff: Handoff): Promise<void> {
  await requireOpenGate(ctx, card);
  const changes = handoffJson.changes.read(handoff);
  if (changes) await requireNotBarred(ctx, card.id, changes.commit);
  for (const { card: id, commit } of changes?.carries ?? []) {
    const parent = await ctx.db.direct.one("Card", { id });
    if (!parent || parent.landing === "landed") continue;
    await requireNotBarred(ctx, id, commit);
    const accepted =
      parent.completedAt && parent.handoffId && (await ctx.db.direct.get("Handoff", { id: parent.handoffId }));
    if (accepted && handoffJson.changes.read(accepted)?.commit === commit) continue;
    const how = accepted
      ? `Land the newer work of ${id} first`
      : `Unlink ${id} if it is not coming back, and send this card back to its maker`;
    throw new Refusal("conflict", `${card.id} holds work of ${id} that is no longer accepted. ${how}.`, {
      cards: [id],
    });
  }
}

async function requireNotBarred(ctx: Context, id: string, commit: string): Promise<void> {
  if (!(await barredCommits(ctx, id)).includes(commit)) return;
  const message = `The commit ${commit.slice(0, 12)} of ${id} holds something that an admin has erased, so it cannot land. Have that work redone: reopen its card, or request changes.`;
  throw new Refusal("conflict", message, { cards: [id] });
}

/** Queues a landing. For a card in review, the caller's approval takes effect with it. */
export async function queueLanding(
  ctx: WriteContext,
  given: CardRow,
  handoff: Handoff,
  shown?: LandMethod,
): Promise<CardRow> {
  await requireAcceptedWork(ctx, given, handoff);
  const [card, repository] = await ensureRepository(ctx, given);
  const changes = handoffJson.changes.read(handoff);
  const method = await methodOf(ctx, repository);
  if (shown !== undefined && shown !== method) {
    const message = `${repository.name} now lands by ${method}, and not by ${shown}. Look at ${card.id} again.`;
    throw new Refusal("conflict", message, { field: "method", cards: [card.id] });
  }
  const approves = card.completedAt === null;
  const { id, branch } = await ctx.db.direct.insert("Landing", {
    cardId: card.id,
    handoffId: handoff.id,
    repoName: repository.name,
    branch: changes?.target?.branch ?? card.targetBranch ?? repository.branch,
    commit: changes?.commit ?? "",
    method,
    status: "queued",
    approves,
    requestedBy: ctx.actor.name,
    requestedByKey: ctx.actor.key,
    createdAt: ctx.now,
  });
  const payload = { landing: id, branch, method, hash: handoff.hash, approves };
  return annotateCard(ctx, card, { event: "landing_queued", payload, set: { landing: "queued" } });
}
