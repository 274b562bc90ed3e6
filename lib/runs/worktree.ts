import { briefFor, repositoryOf } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import { handoffJson } from "@/lib/model/json-columns";
import { isSameProject } from "@/lib/model/repositories";
import type { CardCommit, ParentCommit, WorktreeView } from "@/lib/model/views/git-work";
import type { Context } from "@/lib/platform/context";
import type { Card, Handoff, Landing, Repository } from "@/lib/platform/db";
import { barredCommits, withdrawnFrom } from "./withdrawn";

type Parent = Pick<Card, "id" | "repoPath" | "repoName" | "targetBranch" | "landing" | "handoffId" | "completedAt">;

/** What it takes to make a card's checkout on a host, or null if it works in no repository. */
export async function worktreeOf(ctx: Context, card: Card, host: string): Promise<WorktreeView | null> {
  if (card.repoPath === null || card.branchName === null) return null;
  const repository = await repositoryOf(ctx, card);
  const parents = await parentsWithCommits(ctx, card, repository);
  const target = card.targetBranch ?? repository?.branch ?? parents[0]?.parent.targetBranch ?? null;
  const underReview = card.queue === "review";
  const last = await ctx.db.handoff.findFirst({
    where: { cardId: card.id, changes: { not: null }, ...(underReview && { accepted: true }) },
    orderBy: { id: "desc" },
  });
  const landing = await newestLanding(ctx, card.id);
  const commits: ParentCommit[] = [];
  for (const { parent, work } of parents) {
    const landed = await landedAs(ctx, parent.id, target);
    commits.push({ ...work, landed_as: landed });
    // An unlanded parent brings along the unlanded work of its own parents.
    for (const carried of landed === null ? await carriedBy(ctx, parent) : []) {
      const isKnown = [...commits, ...parents.map((other) => other.work)].some(({ card: id }) => id === carried.card);
      if (!isKnown && (await landedAs(ctx, carried.card, target)) === null)
        commits.push({ ...carried, parcel_id: null, host: work.host, landed_as: null });
    }
  }
  return {
    repo: card.repoPath,
    repository: repository && (await briefFor(ctx, repository, host)),
    branch: card.branchName,
    target,
    usual_target: repository?.branch ?? null,
    base: card.baseCommit,
    parents: commits,
    withdrawn: await withdrawnFrom(
      ctx,
      card.id,
      commits.map(({ card: id }) => id),
    ),
    barred: await barredCommits(ctx, card.id),
    last: last && (await commitOf(ctx, last)),
    under_review: underReview,
    earlier_path: card.workspaceHost === host ? card.workspacePath : null,
    to_merge: landing?.status === "conflict" ? (landing.tip ?? landing.onto) : null,
    revert: card.revertsId === null ? null : await landedChange(ctx, card.revertsId),
  };
}

async function landedAs(ctx: Context, id: string, target: string | null): Promise<string | null> {
  const landing = (await ctx.db.direct.has("Card", { id, landing: "landed" })) ? await newestLanding(ctx, id) : null;
  return landing?.branch === target ? landing.tip : null;
}

async function carriedBy(
  ctx: Context,
  { handoffId: id }: Pick<Parent, "handoffId">,
): Promise<{ card: string; commit: string }[]> {
  return handoffJson.changes.read(id === null ? null : await ctx.db.direct.one("Handoff", { id }))?.carries ?? [];
}

function newestLanding(ctx: Context, cardId: string): Promise<Landing | null> {
  return ctx.db.landing.findFirst({ where: { cardId }, orderBy: { id: "desc" } });
}

/** A hand-off's commit, and where it can be had. */
export async function commitOf(ctx: Context, handoff: Handoff): Promise<CardCommit | null> {
  const commit = handoffJson.changes.read(handoff)?.commit;
  if (commit === undefined) return null;
  const parcel = await ctx.db.direct.one("Parcel", { cardId: handoff.cardId, commit });
  const run = handoff.runId === null ? null : await ctx.db.direct.one("Run", { id: handoff.runId });
  return { card: handoff.cardId, commit, parcel_id: parcel?.id ?? null, host: run?.host ?? LOCAL_HOST };
}

/** The nearest accepted commit in the same project along each line of parents, looking past those that made none. */
export async function parentsWithCommits(
  ctx: Context,
  card: Card,
  repository: Repository | null,
): Promise<{ parent: Parent; work: CardCommit }[]> {
  const found: { parent: Parent; work: CardCommit }[] = [];
  const seen = new Set<string>();
  const isKin = await kinOf(ctx, card, repository);
  for (let frontier = [card.id]; frontier.length > 0; ) {
    const links = await ctx.db.link.findMany({
      where: { childId: { in: frontier }, kind: "gates" },
      select: { parent: { omit: { body: true, result: true } } },
      orderBy: { parent: { seq: "asc" } },
    });
    frontier = [];
    for (const { parent } of links) {
      if (seen.has(parent.id)) continue;
      seen.add(parent.id);
      const id = isKin(parent) && parent.completedAt !== null ? parent.handoffId : null;
      const work = id === null ? null : await commitOf(ctx, await ctx.db.direct.get("Handoff", { id }));
      if (work) found.push({ parent, work });
      else frontier.push(parent.id);
    }
  }
  return found;
}

/** A parent that no host has looked at since its hand-off is known only by its path. */
async function kinOf(ctx: Context, card: Card, repository: Repository | null): Promise<(parent: Parent) => boolean> {
  const all = repository ? await ctx.db.direct.all("Repository") : [];
  const names = all
    .filter((other) => repository && (other.name === repository.name || isSameProject(other, repository)))
    .map(({ name }) => name);
  const places = names.length > 0 ? await ctx.db.direct.all("Place", { repoName: names }) : [];
  const paths = [card.repoPath, ...places.map(({ location }) => location)];
  return ({ repoName, repoPath }) => (repoName === null ? paths.includes(repoPath) : names.includes(repoName));
}

async function landedChange(ctx: Context, cardId: string): Promise<WorktreeView["revert"]> {
  const landing = await ctx.db.landing.findFirst({ where: { cardId, status: "landed" }, orderBy: { id: "desc" } });
  if (!landing?.onto || !landing.result) return null;
  const carried = await carriedBy(ctx, landing);
  return { from: landing.onto, to: landing.result, keep: carried.map(({ commit }) => commit) };
}
