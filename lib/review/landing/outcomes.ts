import { addComment, annotateCard, type CardEvent, type CardRow, noteOnCard, reopenCard } from "@/lib/cards";
import { repositoryOf } from "@/lib/cards/repositories";
import { applyApproved } from "@/lib/learning/patches";
import { SYSTEM } from "@/lib/model/access";
import { clip, firstLine } from "@/lib/model/format";
import { handoffJson } from "@/lib/model/json-columns";
import { type LandingState, type LandingStatus, UNDER_WAY } from "@/lib/model/repositories";
import type { CardCommit } from "@/lib/model/views/git-work";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Landing } from "@/lib/platform/db";
import { parentsWithCommits } from "@/lib/runs";
import { accept } from "../accept";
import { sendBack } from "../send-back";

const REASON_CHARACTERS = 60_000;

/** The branch now holds the work. `tip` is the branch's commit afterwards. */
export async function recordLanded(outer: WriteContext, given: Landing, tip: string): Promise<void> {
  const ctx = asMuster(outer);
  const changes = handoffJson.changes.read(await ctx.db.direct.get("Handoff", { id: given.handoffId }));
  // Work that was on the branch already made no merge, so a revert takes back its own change.
  const own = given.result === null || given.result === given.onto ? { onto: changes?.base, result: given.commit } : {};
  const landing = await settle(ctx, given, "landed", { tip, detail: null, ...own });
  const { id, branch } = landing;
  const card = await cardOf(ctx, landing);
  const event = { event: "landed", payload: { landing: id, branch, commit: tip } } as const;
  // A pull request can be merged after its card has gone back to its maker, who then goes on from there.
  if (given.endedAt === null) await takeEffect(ctx, card, landing, "landed", event);
  else await noteOnCard(ctx, card, event);
  const carries = changes?.target ? (changes.carries ?? []) : await startedFrom(ctx, card, changes?.base);
  for (const carried of carries) await landWithChild(ctx, carried, landing);
}

/** A hand-off of release 0.1 does not list what it carries, but its base may be a parent's very commit. */
async function startedFrom(ctx: Context, card: CardRow, base?: string): Promise<CardCommit[]> {
  const parents = await parentsWithCommits(ctx, card, await repositoryOf(ctx, card));
  return parents.map(({ work }) => work).filter(({ commit }) => commit === base);
}

/** The work waits in a pull request. */
export async function recordOpened(outer: WriteContext, given: Landing, url: string): Promise<void> {
  const ctx = asMuster(outer);
  const landing = await settle(ctx, given, "open", { endedAt: null, detail: null });
  const card = await cardOf(ctx, landing);
  const payload = { landing: landing.id, branch: landing.branch, url };
  await takeEffect(ctx, card, landing, "open", { event: "landing_opened", payload });
}

/** The work cannot land as it is. `reason` is Markdown, and tells the maker what to do. */
export async function returnToMaker(
  outer: WriteContext,
  given: Landing,
  status: "conflict" | "returned",
  fullReason: string,
): Promise<void> {
  const ctx = asMuster(outer);
  const reason = clip(fullReason, REASON_CHARACTERS);
  const card = await cardOf(ctx, given);
  if (card.status === "archived") return recordFailure(ctx, given, reason);
  const { id, branch } = await settle(ctx, given, status, { detail: reason });
  await noteOnCard(ctx, card, {
    event: "landing_returned",
    payload: { landing: id, branch, reason: firstLine(reason) },
  });
  if (card.status === "review") await sendBack(ctx, card, "request_changes", { reason, isWorker: false });
  else {
    await addComment(ctx, card, { body: reason, move: "request_changes" });
    await reopenCard(ctx, card, { reason: firstLine(reason) });
  }
}

/** Something other than the work is in the way, and a person must clear it. */
export async function recordFailure(outer: WriteContext, given: Landing, detail: string): Promise<void> {
  const ctx = asMuster(outer);
  const { id, branch } = await settle(ctx, given, "failed", { detail });
  const payload = { landing: id, branch, reason: clip(detail, 1000) };
  await annotateCard(ctx, await cardOf(ctx, given), { event: "landing_failed", payload, set: { landing: "failed" } });
}

export async function cardOf(ctx: Context, { cardId }: Landing): Promise<CardRow> {
  return (await ctx.db.direct.get("Card", { id: cardId })) as CardRow;
}

async function takeEffect(
  ctx: WriteContext,
  card: CardRow,
  landing: Landing,
  state: LandingState,
  event: CardEvent,
): Promise<void> {
  const { branch, tip } = landing;
  if (card.completedAt !== null) return void (await annotateCard(ctx, card, { ...event, set: { landing: state } }));
  await noteOnCard(ctx, card, event);
  const asReviewer = { ...ctx, actor: { ...ctx.actor, name: landing.requestedBy, key: landing.requestedByKey } };
  const { hash } = await ctx.db.direct.get("Handoff", { id: landing.handoffId });
  const merged = state === "landed" && branch && tip ? { branch, commit: tip } : undefined;
  await applyApproved(asReviewer, card.id);
  await accept(asReviewer, card, { hash, landing: state, merged });
}

async function landWithChild(ctx: WriteContext, carried: { card: string; commit: string }, by: Landing): Promise<void> {
  const parent = (await ctx.db.direct.one("Card", { id: carried.card })) as CardRow | null;
  if (!parent?.completedAt || parent.handoffId === null || parent.landing === null || parent.landing === "landed")
    return;
  const changes = handoffJson.changes.read(await ctx.db.direct.get("Handoff", { id: parent.handoffId }));
  // A landing of the parent's own that is under way will find its commit on the branch.
  const isQueued = await ctx.db.direct.has("Landing", { cardId: parent.id, status: UNDER_WAY });
  if (changes?.commit !== carried.commit || isQueued || (parent.targetBranch ?? by.branch) !== by.branch) return;
  await ctx.db.direct.update(
    "Landing",
    { cardId: parent.id, status: "open" },
    { status: "cancelled", endedAt: ctx.now },
  );
  const { id: _id, checks: _checks, ...shared } = by;
  const own = { cardId: parent.id, handoffId: parent.handoffId, commit: carried.commit, approves: false };
  const { id } = await ctx.db.direct.insert("Landing", {
    ...shared,
    ...own,
    onto: changes.base,
    result: carried.commit,
  });
  const payload = { landing: id, branch: by.branch, commit: by.tip ?? "", with: by.cardId };
  await annotateCard(ctx, parent, { event: "landed", payload, set: { landing: "landed", targetBranch: by.branch } });
}

async function settle(
  ctx: WriteContext,
  landing: Landing,
  status: LandingStatus,
  more: Partial<Landing>,
): Promise<Landing> {
  const [settled = landing] = await ctx.db.direct.update(
    "Landing",
    { id: landing.id },
    { status, endedAt: ctx.now, ...more },
  );
  return settled;
}

function asMuster(ctx: WriteContext): WriteContext {
  return { ...ctx, actor: SYSTEM };
}
