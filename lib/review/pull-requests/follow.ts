import { addComment, annotateCard } from "@/lib/cards";
import { SYSTEM } from "@/lib/model/access";
import { handoffJson, pullRequestJson } from "@/lib/model/json-columns";
import { type Context, inReadTransaction, type WriteContext } from "@/lib/platform/context";
import { recordFailure, returnToMaker } from "@/lib/review/landing";
import { failedChecks, newRemarks } from "./feedback";
import type { Pull } from "./forge";
import {
  isUnchanged,
  markSeen,
  objectionOf,
  postOnce,
  record,
  type Standing,
  saveRow,
  type Visit,
  warn,
} from "./standing";
import { describeFeedback } from "./words";

/** Keeps an open pull request and its card in step. */
export async function followPull(visit: Visit, pull: Pull): Promise<void> {
  const { app, card, landing, row } = visit;
  if (row.state !== "open") await record(visit, (ctx) => saveRow(ctx, row, { state: "open" }));
  if (card.landing === "landed") return close(visit, pull, `The work of ${card.id} has landed by another way.`);
  if (card.status === "archived" && card.completedAt === null)
    return close(visit, pull, `${card.id} was rejected or cancelled, so this work is no longer approved.`);
  const parents = await inReadTransaction({ app, actor: SYSTEM }, (ctx) => withdrawnParents(ctx, visit));
  const cancelled = parents.find(({ isCancelled }) => isCancelled);
  if (cancelled) return close(visit, pull, `This holds work of ${cancelled.id}, which was rejected or cancelled.`);
  if (landing.status === "cancelled") {
    const text = `Do not merge this yet. ${card.id} was taken up again, so this work is no longer approved.`;
    return postOnce(visit, pull, `withdrawn-${landing.id}`, text);
  }
  // What is said while the maker works stays on the forge, and is read after the next push.
  if (landing.status !== "open") return;
  for (const { id, commit } of parents) {
    const text = `This holds earlier work of ${id}, which has gone back for changes. Merge that card's work first.`;
    await postOnce(visit, pull, `parent-${commit}`, text);
  }
  if (!(await passOnFeedback(visit, pull))) await checkConflict(visit, pull);
}

/** Records that the card has no open pull request any more. `why` is a sentence. */
export function recordClosed(visit: Visit, why: string): Promise<void> {
  return record(visit, async (ctx, { row, card, landing }) => {
    await saveRow(ctx, row, { state: "closed" });
    if (landing.status === "open") {
      await recordFailure(ctx, landing, why);
      await warnIfArchived(ctx, card, why);
    } else if (row.state === "open") await addComment(ctx, card, { body: why });
  });
}

async function close(visit: Visit, pull: Pull, why: string): Promise<void> {
  await postOnce(visit, pull, `closed-${visit.landing.id}`, why);
  await visit.forge.close(pull);
  await recordClosed(visit, `Muster closed ${pull.url}. ${why}`);
}

/** The parents whose work this card takes along, though it is no longer accepted. */
async function withdrawnParents(
  ctx: Context,
  { handoff }: Standing,
): Promise<{ id: string; commit: string; isCancelled: boolean }[]> {
  const found = [];
  for (const { card: id, commit } of handoffJson.changes.read(handoff)?.carries ?? []) {
    const parent = await ctx.db.direct.one("Card", { id, completedAt: null });
    if (parent && !(await ctx.db.direct.has("Landing", { cardId: id, commit, status: "landed" })))
      found.push({ id, commit, isCancelled: parent.status === "archived" });
  }
  return found;
}

/** True if there was something for the maker. */
async function passOnFeedback(visit: Visit, pull: Pull): Promise<boolean> {
  const { forge, landing } = visit;
  const seen = new Set(pullRequestJson.seen.read(visit.row));
  const checks = pull.head === landing.pushed ? await failedChecks(forge, pull.head) : [];
  const { heard, ignored } = await newRemarks(forge, pull, seen);
  const { reason, told } = describeFeedback(pull.url, [...heard, ...checks.filter(({ key }) => !seen.has(key))]);
  if (told.length + ignored.length === 0) return false;
  await record(visit, async (ctx, now) => {
    if (!isUnchanged(visit, now)) return;
    await markSeen(
      ctx,
      now.row,
      [...told, ...ignored].map(({ key }) => key),
    );
    if (told.length === 0) return;
    await returnToMaker(ctx, now.landing, "returned", forge.withoutSecrets(reason));
    await warnIfArchived(ctx, now.card, `${pull.url} needs an answer, but its card is archived.`);
  });
  return told.length > 0;
}

/**
 * A forge names no conflicting file, and Gitea does not tell a conflict from a check that is still running. The landing
 * is therefore queued again: its runner finds the conflict and tells the maker, or finds none and ends where it was.
 */
async function checkConflict(visit: Visit, pull: Pull): Promise<void> {
  const { forge, landing, handoff } = visit;
  if (pull.mergeable !== false || pull.base !== landing.branch || (forge.isGitea && pull.isDraft)) return;
  const tip = await forge.tipOf(pull.base);
  if (tip === null || tip === landing.onto) return;
  const [doubted, checked] = [`doubted ${landing.id} on ${tip}`, `checked ${landing.id} on ${tip}`];
  await record(visit, async (ctx, now) => {
    const seen = pullRequestJson.seen.read(now.row);
    if (!isUnchanged(visit, now) || seen.includes(checked) || (await objectionOf(ctx, now))) return;
    if (forge.isGitea && !seen.includes(doubted)) return markSeen(ctx, now.row, [doubted]);
    await markSeen(ctx, now.row, [checked]);
    const { id, branch } = landing;
    await ctx.db.direct.update("Landing", { id }, { status: "queued" });
    const payload = { landing: id, branch, method: "pull-request", hash: handoff.hash, approves: false } as const;
    await annotateCard(ctx, now.card, { event: "landing_queued", payload, set: { landing: "queued" } });
  });
}

/** An archived card asks for no attention by itself. */
async function warnIfArchived(ctx: WriteContext, card: Standing["card"], detail: string): Promise<void> {
  if (card.status === "archived") await warn(ctx, card, detail);
}
