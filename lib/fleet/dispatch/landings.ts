import { z } from "zod";
import { currentGates, noteOnCard, storedGates } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { briefFor, distinctGates, loadRepository, withRepositoryGates } from "@/lib/cards/repositories";
import type { GateSpec } from "@/lib/model/checks";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip, firstLine } from "@/lib/model/format";
import { handoffJson, landingJson } from "@/lib/model/json-columns";
import { configOf, DEFAULT_LANE_CONFIG } from "@/lib/model/lanes";
import type { LandMethod } from "@/lib/model/repositories";
import { RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import { type LandingBrief, type LandingReport, landingReport } from "@/lib/model/views/git-work";
import type { AssignmentView } from "@/lib/model/views/runner";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import type { Card, Handoff, Landing, Repository, Run, Runner } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";
import { gateChecks } from "@/lib/review/checks";
import {
  cardOf,
  describeConflict,
  describeOverriddenGate,
  describeRedGates,
  failsAsOverridden,
  recordFailure,
  recordLanded,
  replacedIn,
  requireAcceptedWork,
  returnToMaker,
} from "@/lib/review/landing";
import { awaitPullRequest, headBranchOf } from "@/lib/review/pull-requests";
import { commitOf, parentsWithCommits } from "@/lib/runs";
import { endErrandRun, grantOf, openErrandRun } from "@/lib/runs/errands";
import { loadOwnRun, ownRunRef } from "./ownership";
import { settingsFor } from "./settings";

/** The head of each idle queue whose repository has its home on this host. A landing takes no slot. */
export async function planLandings(ctx: Context, host: string): Promise<Landing[]> {
  const queued = await ctx.db.direct.all("Landing", { status: "queued" });
  if (queued.length === 0) return [];
  const homes = await ctx.db.direct.all("Repository", { homeHost: host }, ["name"]);
  const runs = await ctx.db.direct.all("Run", { releasedAt: null, subject: "landing" }, ["subjectId"]);
  const busy = await ctx.db.direct.all("Landing", { id: runs.map(({ subjectId }) => Number(subjectId)) });
  const heads: Landing[] = [];
  for (const landing of queued.sort((a, b) => a.id - b.id)) {
    const isBehind = ({ repoName, branch }: Landing): boolean =>
      repoName === landing.repoName && (branch === landing.branch || branch === null || landing.branch === null);
    if (homes.some(({ name }) => name === landing.repoName) && ![...busy, ...heads].some(isBehind)) heads.push(landing);
  }
  return heads;
}

export async function startLandings(ctx: WriteContext, runner: Runner): Promise<AssignmentView[]> {
  const assignments: AssignmentView[] = [];
  for (const landing of await planLandings(ctx, runner.host)) {
    const { id, branch } = landing;
    const card = await cardOf(ctx, landing);
    const board = await ctx.db.direct.get("Board", { slug: card.boardSlug });
    const run = await openErrandRun(
      ctx,
      {
        ...{ subject: "landing", subjectId: String(id), boardSlug: board.slug, lane: null },
        ...{ claimedBy: `landing of ${card.id}`, claimedByKey: `landing:${card.id}` },
        maxRuntimeSeconds: policyOf(board).max_runtime_seconds,
        grant: grantOf(null, []),
      },
      { runnerId: runner.id, host: runner.host, marker: randomHex(16), leaseSeconds: RUNNER_LEASE_SECONDS },
    );
    await ctx.db.direct.update("Landing", { id }, { status: "checking", runId: run.id });
    await noteOnCard(ctx, card, { event: "landing_started", payload: { landing: id, branch } });
    assignments.push(await landingAssignment(ctx, run));
  }
  return assignments;
}

/** The gates run as they did at the hand-off: with the variables of the maker's lane, and as its user. */
export async function landingAssignment(ctx: Context, run: Run): Promise<AssignmentView> {
  const landing = await landingOf(ctx, run);
  const card = await cardOf(ctx, landing);
  const board = await ctx.db.direct.get("Board", { slug: run.boardSlug });
  const lane = await ctx.db.direct.one("Lane", { name: card.implementer ?? card.assignee ?? "" });
  const { config, ...variables } = await settingsFor(ctx, run, lane ? configOf(lane) : DEFAULT_LANE_CONFIG, board);
  return {
    ...{ run_id: run.id, subject: "landing", marker: run.marker ?? "", board: board.slug, ...variables },
    lane: { name: lane?.name ?? "", kind: "manual", config },
    tool_failure_limit: policyOf(board).tool_failure_limit,
    max_runtime_seconds: policyOf(board).max_runtime_seconds,
    kept_markers: [],
    card: {
      ...{ id: card.id, title: card.title, tenant: card.tenant, workspace_kind: "worktree", workspace_path: null },
      ...{ goal_mode: false, verifier: false, keep_processes: false },
      ...{ model: null, provider: null, reasoning_effort: null, skills: [] },
    },
    worktree: null,
    // An ended landing is taken over only to be swept, and its repository may be gone.
    landing: run.endedAt ? undefined : await briefOf(ctx, landing, card, run.host ?? ""),
    worker: null,
  };
}

async function briefOf(ctx: Context, landing: Landing, card: Card, host: string): Promise<LandingBrief> {
  const { id, branch, commit, requestedBy: author, onto, result } = landing;
  const repository = await loadRepository(ctx, landing.repoName);
  const handoff = await ctx.db.direct.get("Handoff", { id: landing.handoffId });
  const changes = handoffJson.changes.read(handoff);
  const earlier = await ctx.db.direct.all("Landing", { cardId: card.id, method: "pull-request" }, ["pushed"]);
  return {
    ...{ id, branch, author },
    repository: await briefFor(ctx, repository, host),
    method: landing.method as LandMethod,
    work: (await commitOf(ctx, handoff)) ?? { card: card.id, commit, parcel_id: null, host },
    shown_against: changes ? [changes.base, ...(changes.target ? [changes.target.commit] : [])] : [],
    accepted: (await parentsWithCommits(ctx, card, repository)).map(({ work }) => work.commit),
    replaced: await replacedIn(ctx, handoff),
    message: `Merge: ${firstLine(card.title)}\n\nCard: ${card.id}\nApproved-by: ${author}`,
    gates: await landingGates(ctx, card, handoff, repository),
    head_branch: headBranchOf(card, branch),
    pushed: earlier.flatMap(({ pushed }) => pushed ?? []),
    tried: onto && result ? { onto, result } : null,
  };
}

/** The card's own gates, those of the parents whose work it takes along, and the repository's. */
async function landingGates(ctx: Context, card: Card, handoff: Handoff, repository: Repository): Promise<GateSpec[]> {
  const carried = (handoffJson.changes.read(handoff)?.carries ?? []).map((parent) => parent.card);
  const parents = await ctx.db.direct.all("Card", { id: carried, landing: ["unlanded", "queued", "open", "failed"] }, [
    "gates",
  ]);
  const stored = withRepositoryGates(distinctGates([card, ...parents].flatMap(storedGates)), repository);
  return (await currentGates(ctx, stored)).filter((gate) => !gate.probe);
}

export const advanceLanding = write({
  summary: "Ask to move a branch now that its gates have passed, or say that the merge is being checked again",
  route: "POST /runners/{runner_id}/runs/{run_id}/landing",
  access: ["supervise"],
  input: ownRunRef.extend({
    status: z.enum(["checking", "moving"]),
    branch: field.label,
    onto: field.commit.optional(),
    result: field.commit.optional(),
  }),
  output: z.object({ go_on: z.boolean().describe("False if the landing has been called off") }),
  async run(ctx, { runner_id, run_id, ...progress }) {
    const run = await loadOwnRun(ctx, { runner_id, run_id });
    if (run.endedAt) return { go_on: false };
    const landing = await landingOf(ctx, run);
    const handoff = await ctx.db.direct.get("Handoff", { id: landing.handoffId });
    try {
      await requireAcceptedWork(ctx, await cardOf(ctx, landing), handoff);
    } catch (error) {
      if (!isRefusal(error, "conflict")) throw error;
      await endErrandRun(ctx, run, { outcome: "cancelled", error: error.message });
      await recordFailure(ctx, landing, error.message);
      return { go_on: false };
    }
    await ctx.db.direct.update("Landing", { id: landing.id }, progress);
    ctx.announce();
    return { go_on: true };
  },
});

export const endLanding = write({
  summary: "Report how a landing ended",
  route: "POST /runners/{runner_id}/runs/{run_id}/landed",
  access: ["supervise"],
  input: ownRunRef.extend(landingReport.shape),
  output: z.object({}),
  async run(ctx, { runner_id, run_id, ...told }) {
    const run = await loadOwnRun(ctx, { runner_id, run_id });
    if (run.endedAt) return {};
    const { outcome, gates, conflicts = [], detail = "", ...commits } = told;
    const { id } = await landingOf(ctx, run);
    const checks = gates ? gateChecks(gates.asked, gates.results) : [];
    if (gates?.problem) checks.push({ kind: "workspace", name: "The checkout", passed: false, detail: gates.problem });
    const found = { checks: landingJson.checks.write(checks), conflicts: landingJson.conflicts.write(conflicts) };
    await ctx.db.direct.update("Landing", { id }, { ...commits, ...found });
    const landing = await ctx.db.direct.get("Landing", { id });
    const branch = landing.branch ?? "its target";
    await endErrandRun(ctx, run, { outcome: RUN_OUTCOMES[outcome], error: clip(detail, 4000) || undefined });
    if (landing.branch !== null)
      await ctx.db.direct.update("Card", { id: landing.cardId, targetBranch: null }, { targetBranch: landing.branch });

    if (outcome === "landed") await recordLanded(ctx, landing, landing.tip ?? landing.commit);
    else if (outcome === "failed") await recordFailure(ctx, landing, detail);
    else if (outcome === "conflict")
      await returnToMaker(ctx, landing, outcome, detail || describeConflict(branch, landing.onto ?? "", conflicts));
    else if (outcome === "returned" && (await failsAsOverridden(ctx, landing, checks)))
      await recordFailure(ctx, landing, describeOverriddenGate(branch, checks));
    else if (outcome === "returned")
      await returnToMaker(ctx, landing, outcome, detail || describeRedGates(branch, checks));
    else if (outcome === "pushed") {
      await ctx.db.direct.update("Landing", { id }, { status: "pushed", detail: null });
      await awaitPullRequest(ctx, landing);
      const payload = { landing: id, branch: landing.branch };
      await noteOnCard(ctx, await cardOf(ctx, landing), { event: "landing_pushed", payload });
    }
    return {};
  },
});

const RUN_OUTCOMES = {
  landed: "completed",
  pushed: "completed",
  conflict: "check_failed",
  returned: "check_failed",
  failed: "blocked",
  interrupted: "interrupted",
} as const satisfies Record<LandingReport["outcome"], string>;

/** A landing whose run ended without an outcome keeps its place in the queue. */
export async function requeueLanding(ctx: WriteContext, run: Run): Promise<void> {
  const unfinished = { id: Number(run.subjectId), runId: run.id, status: ["checking", "moving"] };
  await ctx.db.direct.update("Landing", unfinished, { status: "queued" });
}

function landingOf(ctx: Context, run: Run): Promise<Landing> {
  if (run.subject !== "landing") throw new Refusal("conflict", `Run ${run.id} is no landing.`);
  return ctx.db.direct.get("Landing", { id: Number(run.subjectId) });
}
