import { z } from "zod";
import { type CardRow, loadCard, toCardView } from "@/lib/cards";
import { hostAnswers, repositoryOf, standInIfAlone } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { landingJson } from "@/lib/model/json-columns";
import { describeDeadEnd, toMergeView } from "@/lib/model/landing-words";
import { isUnderWay, type LandingStatus, type LandMethod } from "@/lib/model/repositories";
import { epoch } from "@/lib/model/time";
import { cardView } from "@/lib/model/views/card";
import { type LandingView, landingView, type MergeView, mergeView } from "@/lib/model/views/landing";
import { type Context, read, type TaskContext, waitFor } from "@/lib/platform/context";
import type { Landing } from "@/lib/platform/db";

export const waitField = z
  .boolean()
  .optional()
  .describe("Answer with the landing's outcome, and not once it is queued. Usual when landing was asked for by name");

export const landedCard = cardView.extend({ merge: mergeView.optional() });
type LandedCard = z.output<typeof landedCard>;

export const listLandings = read({
  summary: "List a card's landings, newest first",
  route: "GET /boards/{board}/cards/{id}/landings",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: z.array(landingView),
  run: async (ctx, ref) => landingsOf(ctx, (await loadCard(ctx, ref)).id),
});

export async function landingsOf(ctx: Context, cardId: string): Promise<LandingView[]> {
  const rows = await ctx.db.landing.findMany({ where: { cardId }, orderBy: { id: "desc" } });
  return Promise.all(rows.map((row) => toLandingView(ctx, row)));
}

async function toLandingView(ctx: Context, landing: Landing): Promise<LandingView> {
  const home = isUnderWay(landing.status) ? (await repositoryOf(ctx, landing))?.homeHost : undefined;
  const pull =
    landing.method === "pull-request" && (await ctx.db.direct.one("PullRequest", { cardId: landing.cardId }));
  return {
    id: landing.id,
    task_id: landing.cardId,
    repo: landing.repoName,
    branch: landing.branch,
    commit: landing.commit,
    method: landing.method as LandMethod,
    status: landing.status as LandingStatus,
    requested_by: landing.requestedBy,
    run_id: landing.runId,
    onto: landing.onto,
    tip: landing.tip,
    pull_request: pull ? pull.url : null,
    checks: landingJson.checks.read(landing),
    conflicts: landingJson.conflicts.read(landing),
    detail: landing.detail,
    waits_for_host: home !== undefined && !(await hostAnswers(ctx, home)) ? home : null,
    created_at: epoch(landing.createdAt),
    ended_at: epoch(landing.endedAt),
  };
}

/** The card with one of its landings, or else with its newest. */
export async function withLanding(
  ctx: Context,
  card: CardRow,
  id?: number,
): Promise<LandedCard & { merge: MergeView }> {
  const row = await ctx.db.landing.findFirstOrThrow({ where: { cardId: card.id, id }, orderBy: { id: "desc" } });
  return { ...toCardView(card), merge: toMergeView(await toLandingView(ctx, row)) };
}

/** Waits until the landing has ended, or until it is plain that its runner or its forge does not answer. */
export async function awaitOutcome(outer: TaskContext, queued: LandedCard): Promise<LandedCard> {
  const id = queued.merge?.landing.id;
  if (id === undefined) return queued;
  await standInIfAlone(outer);
  const answer = await waitFor(outer, async (ctx) => {
    const now = await withLanding(ctx, await loadCard(ctx, { id: queued.id }), id);
    const { status, detail, waits_for_host: absent } = now.merge.landing;
    // The server's workers process opens the pull request, wherever the branch was pushed from.
    const goesOn = status === "pushed" ? detail === null && (await hostAnswers(ctx, LOCAL_HOST)) : absent === null;
    return isUnderWay(status) && goesOn ? null : now;
  });
  const deadEnd = answer && describeDeadEnd(answer.merge.landing, queued.completed_at !== null);
  if (deadEnd) throw new Refusal("conflict", deadEnd);
  return answer ?? queued;
}
