import { addComment, type CardRow } from "@/lib/cards";
import { SYSTEM } from "@/lib/model/access";
import { handoffJson } from "@/lib/model/json-columns";
import { inReadTransaction, type WriteContext } from "@/lib/platform/context";
import type { Landing } from "@/lib/platform/db";
import { cardOf, recordFailure, recordLanded } from "@/lib/review/landing";
import { codeSpan } from "../line-comments";
import type { Pull } from "./forge";
import { commitBefore } from "./merged-change";
import { record, type Standing, saveRow, standingOf, type Visit, warn } from "./standing";

interface Merge {
  pull: Pull;
  /** The commit that was merged, and the target's commits before and after. */
  head: string;
  before: string | null;
  tip: string;
}

/** Records that a pull request was merged, whatever its card is doing by now. */
export async function takeMerge(visit: Visit, pull: Pull): Promise<void> {
  const { app, forge, row } = visit;
  await takeParentsMerges(visit);
  const head = await forge.mergedHead(pull);
  const tip = pull.mergeCommit ?? head;
  const before = await commitBefore(forge, pull, { head, tip }, (commit) =>
    app.database.read((db) => db.direct.has("Landing", { repoName: row.repoName, status: "landed", tip: commit })),
  );
  await record(visit, (ctx, now) => recordMerge(ctx, now, { pull, head, before, tip }));
}

/** A parent that was merged just before its child has landed by itself, and not as part of the child. */
async function takeParentsMerges(visit: Visit): Promise<void> {
  for (const { card } of handoffJson.changes.read(visit.handoff)?.carries ?? []) {
    const parent = await inReadTransaction({ app: visit.app, actor: SYSTEM }, (ctx) => standingOf(ctx, card));
    if (parent?.row.state !== "open" || parent.row.repoName !== visit.row.repoName) continue;
    const pull = await visit.forge.pull(parent.row.number ?? 0);
    // Its own parents are among these, and came before it.
    const handoff = { ...parent.handoff, changes: null };
    if (pull?.state === "merged") await takeMerge({ ...visit, ...parent, handoff }, pull);
  }
}

async function recordMerge(ctx: WriteContext, { row, card, landing, landings }: Standing, merge: Merge): Promise<void> {
  const { pull, head, before, tip } = merge;
  const pushes = landings.filter(({ pushed }) => pushed !== null);
  const exact = pushes.find(({ pushed, commit }) => head === pushed || head === commit);
  // A push that has yet to be announced may have come after the merge.
  const { commit } = exact ?? pushes.find(({ status }) => status !== "pushed") ?? landing;
  const merged = landings.find((one) => one.commit === commit) ?? landing;
  // Its runner is about to report, and a later look takes it from there.
  if (merged.status === "checking" || merged.status === "moving") return;
  const needsAnother = landing.status === "pushed" && (merged.id !== landing.id || pull.base !== merged.branch);
  await saveRow(ctx, row, { state: needsAnother ? "opening" : "merged" });
  if (merged.status === "landed") return;

  const waits = landing.status === "open";
  if (pull.base !== merged.branch) {
    const detail = `${pull.url} was merged into ${codeSpan(pull.base)}, and not into ${codeSpan(merged.branch ?? "")}.`;
    return waits ? recordFailure(ctx, landing, detail) : warn(ctx, card, detail);
  }
  const isCurrent = merged.id === landing.id && (await isAccepted(ctx, card, merged));
  const endedAt = isCurrent ? null : ctx.now;
  const [changed = merged] = await ctx.db.direct.update(
    "Landing",
    { id: merged.id },
    { onto: before, result: before && tip, endedAt },
  );
  await recordLanded(ctx, changed, tip);
  await hurryParents(ctx, merged);
  if (!exact) {
    const detail = `${pull.url} was merged at ${head.slice(0, 12)}, but what was approved is ${commit.slice(0, 12)}. Someone pushed to its branch, and no review or gate in Muster saw that.`;
    await warn(ctx, card, detail);
  }
  if (isCurrent) return;
  if (waits) await recordFailure(ctx, landing, `${pull.url} was merged without the newest work. Land the card again.`);
  else await noteEarlyMerge(ctx, await cardOf(ctx, merged), merged, pull.url);
}

/** Whether the card is still approved with this landing's commit. An amendment is another hand-off of the same commit. */
async function isAccepted(ctx: WriteContext, card: CardRow, { commit }: Landing): Promise<boolean> {
  const { handoffId: id, landing, completedAt, status } = card;
  if (id === null || landing === null || (completedAt === null && status !== "review")) return false;
  return handoffJson.changes.read(await ctx.db.direct.get("Handoff", { id }))?.commit === commit;
}

async function noteEarlyMerge(ctx: WriteContext, card: CardRow, merged: Landing, url: string): Promise<void> {
  const what = `${url} was merged, so ${codeSpan(merged.branch ?? "")} holds this card's work up to ${merged.commit.slice(0, 12)}.`;
  const isCancelled = card.status === "archived" && card.completedAt === null;
  if (!isCancelled)
    return void (await addComment(ctx, card, { body: `${what} Any later change gets a new pull request.` }));
  await warn(ctx, card, `${what} The card had been cancelled. \`muster revert ${card.id}\` takes the work back.`);
  await ctx.db.direct.update("Card", { id: card.id }, { landing: "landed" });
}

/** The pull requests of parents that landed with this card have nothing left to merge. */
async function hurryParents(ctx: WriteContext, { handoffId }: Landing): Promise<void> {
  const carried = handoffJson.changes.read(await ctx.db.direct.get("Handoff", { id: handoffId }))?.carries ?? [];
  const open = { cardId: carried.map(({ card }) => card), state: "open", failures: 0 };
  await ctx.db.direct.update("PullRequest", open, { dueAt: ctx.now });
}
