import { addComment, type CardRow } from "@/lib/cards";
import { openAttention } from "@/lib/cards/attention";
import { SYSTEM } from "@/lib/model/access";
import { isRefusal } from "@/lib/model/errors";
import { pullRequestJson } from "@/lib/model/json-columns";
import { type App, type Context, inWriteTransaction, type WriteContext } from "@/lib/platform/context";
import type { Card, Handoff, Landing, PullRequest } from "@/lib/platform/db";
import { requireAcceptedWork } from "@/lib/review/landing";
import type { Forge, Pull } from "./forge";
import { markOf } from "./words";

/** What Muster knows of a card that lands through a pull request. */
export interface Standing {
  row: PullRequest;
  card: CardRow;
  /** The newest landing, its hand-off, and then all landings, newest first. */
  landing: Landing;
  handoff: Handoff;
  landings: Landing[];
}

/** One look at a forge. The standing is as it was before, so each write checks it again. */
export interface Visit extends Standing {
  app: App;
  forge: Forge;
}

/** The branch that a card's work is pushed to. Only a merge may move the target. */
export function headBranchOf(card: Pick<Card, "id" | "branchName">, target: string | null): string {
  return card.branchName === null || card.branchName === target ? `wt/${card.id}` : card.branchName;
}

/** Puts a landing whose branch has been pushed in line for its pull request. */
export async function awaitPullRequest(ctx: WriteContext, { cardId, repoName }: Landing): Promise<void> {
  const row = await ctx.db.direct.one("PullRequest", { cardId });
  const state = row === null || row.state === "merged" ? "opening" : row.state;
  const due = { repoName, state, dueAt: ctx.now, activeAt: ctx.now };
  if (row) await ctx.db.direct.update("PullRequest", { cardId }, due);
  else await ctx.db.direct.insert("PullRequest", { cardId, ...due });
}

export async function standingOf(ctx: Context, cardId: string): Promise<Standing | null> {
  const row = await ctx.db.direct.one("PullRequest", { cardId });
  const card = (await ctx.db.direct.one("Card", { id: cardId })) as CardRow | null;
  const landings = (await ctx.db.direct.all("Landing", { cardId })).sort((a, b) => b.id - a.id);
  const [landing] = landings;
  if (!row || !card || !landing) return null;
  return { row, card, landing, landings, handoff: await ctx.db.direct.get("Handoff", { id: landing.handoffId }) };
}

export function isUnchanged(before: Standing, now: Standing): boolean {
  const key = ({ card, landing }: Standing): string => `${card.status} ${landing.id} ${landing.status}`;
  return key(before) === key(now);
}

/** Writes as Muster, given the standing as it is by then. */
export function record(
  { app, card }: Pick<Visit, "app" | "card">,
  work: (ctx: WriteContext, now: Standing) => Promise<unknown>,
): Promise<void> {
  return inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    const now = await standingOf(ctx, card.id);
    if (now) await work(ctx, now);
  });
}

export async function saveRow(
  ctx: WriteContext,
  { cardId }: PullRequest,
  changes: Partial<PullRequest>,
): Promise<void> {
  await ctx.db.direct.update("PullRequest", { cardId }, changes);
}

export function markSeen(ctx: WriteContext, row: PullRequest, keys: string[]): Promise<void> {
  return saveRow(ctx, row, { seen: pullRequestJson.seen.write([...pullRequestJson.seen.read(row), ...keys]) });
}

/** Posts a comment once. The pull request itself is asked, because a crash may have come between the post and its record. */
export async function postOnce(visit: Visit, pull: Pull, key: string, text: string): Promise<void> {
  const [mark, seenAs] = [markOf(key), `posted ${key} on ${pull.number}`];
  if (pull.body.startsWith(mark) || pullRequestJson.seen.read(visit.row).includes(seenAs)) return;
  const isPosted = (await visit.forge.comments(pull)).some(({ body }) => body?.startsWith(mark));
  if (!isPosted) await visit.forge.comment(pull, `${mark}\n\n${text}`);
  await record(visit, (ctx, { row }) => markSeen(ctx, row, [seenAs]));
}

/** Why the card's parents keep its work from landing, if they do. */
export async function objectionOf(ctx: Context, { card, handoff }: Standing): Promise<string | null> {
  try {
    await requireAcceptedWork(ctx, card, handoff);
    return null;
  } catch (error) {
    if (!isRefusal(error, "conflict")) throw error;
    return error.message;
  }
}

/** Says on the card, and in the admins' inbox, that something happened which nobody approved. */
export async function warn(ctx: WriteContext, card: Card, detail: string): Promise<void> {
  const { id } = await addComment(ctx, card, { body: detail });
  const about = { title: card.title, detail, boardSlug: card.boardSlug, cardId: card.id };
  await openAttention(ctx, `pull-request:${id}`, { kind: "notice", role: "admin", ...about });
}
