import { z } from "zod";
import {
  type CardRow,
  cardGuard,
  loadCard,
  loadOpenCard,
  mayWork,
  moveCard,
  requireMove,
  requireOpenGate,
  toCardView,
} from "@/lib/cards";
import { askChore, awaitChore, dropChores, standInIfAlone } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import { messageOf, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { addSeconds, epoch } from "@/lib/model/time";
import { cardView } from "@/lib/model/views/card";
import { issueCredential } from "@/lib/people/credentials";
import {
  type Context,
  inWriteTransaction,
  requirePermission,
  type TaskContext,
  type WriteContext,
  write,
} from "@/lib/platform/context";
import type { Board, Lane, Run } from "@/lib/platform/db";
import { prepareWorkspace } from "@/lib/platform/workspaces";
import { requireNotPaused, spawnsWorkers } from "@/lib/runs/lanes";
import { requireMayReview } from "./reviewers";
import { worktreeOf } from "./worktree";

const DEFAULT_LEASE_SECONDS = 900;

export const claimCard = write({
  summary: "Claim a card as a person or an outside worker. The claim lapses unless it is renewed by heartbeats",
  route: "POST /boards/{board}/cards/{id}/claim",
  access: ["route", "tend", "approve"],
  guard: cardGuard,
  secret: true,
  input: z.strictObject({
    ...field.cardRef,
    ttl: field.duration.default(DEFAULT_LEASE_SECONDS),
    workspace: z.boolean().default(false).describe("Make the card's workspace on the server"),
  }),
  output: cardView.extend({
    run_id: z.int(),
    lease_expires_at: z.int(),
    token: z.string().describe("Speaks for this run, and dies with it"),
  }),
  prepare: async (outer, input) => (input.workspace ? checkOutForClaim(outer, input) : null),
  async run(ctx, { ttl, workspace, ...ref }, worktree) {
    const { card, board } = await loadOpenCard(ctx, ref);
    await requireMayClaim(ctx, card, board);

    const { name: claimedBy, key: claimedByKey, personId } = ctx.actor;
    const claim = { claimedBy, claimedByKey, leaseSeconds: ttl, turns: 1, maxRuntimeSeconds: card.maxRuntimeSeconds };
    const opened = await openRun(
      ctx,
      card,
      claim,
      worktree ?? (workspace && card.repoPath === null ? makeWorkspace(ctx, card) : {}),
    );
    const { secret: token } = await issueCredential(ctx, {
      kind: "run",
      runId: opened.run.id,
      personId,
      tenant: ctx.actor.tenant,
    });
    return {
      ...toCardView(opened.card),
      run_id: opened.run.id,
      lease_expires_at: epoch(addSeconds(ctx.now, ttl)),
      token,
    };
  },
});

type Claim = Pick<Run, "claimedBy" | "claimedByKey"> & Partial<Run> & { leaseSeconds: number };
type Place = Partial<Pick<CardRow, "workspacePath" | "workspaceHost" | "baseCommit" | "targetBranch">>;

export async function openRun(
  ctx: WriteContext,
  card: CardRow,
  claim: Claim,
  place: Place = {},
): Promise<{ card: CardRow; run: Run }> {
  const leaseExpiresAt = addSeconds(ctx.now, claim.leaseSeconds);
  const run = await ctx.db.direct.insert("Run", {
    boardSlug: card.boardSlug,
    cardId: card.id,
    lane: card.assignee,
    queue: card.queue,
    status: "running",
    phase: "working",
    startedAt: ctx.now,
    leaseExpiresAt,
    ...claim,
  });
  const claimed = await moveCard(ctx, card, {
    move: "claim",
    to: "running",
    event: "claimed",
    runId: run.id,
    payload: { lock: claim.claimedBy, expires: epoch(leaseExpiresAt), run_id: run.id, source_status: card.status },
    set: { currentRunId: run.id, startedAt: card.startedAt ?? ctx.now, ...place },
  });
  return { card: claimed, run };
}

export async function requireMayClaim(ctx: Context, card: CardRow, board: Board): Promise<void> {
  if (card.status === "review") await requireMayReview(ctx, card, "approve");
  else if (!mayWork(ctx.actor, card))
    requirePermission(ctx.actor, ["route"], "claim a card that is not assigned to them");
  await requireClaimable(ctx, card);
  const lane = card.assignee === null ? null : await ctx.db.direct.one("Lane", { name: card.assignee });
  await requireNotPaused(ctx, board, lane);
  if (lane) await requireFreeManualSlot(ctx, lane);
}

async function requireClaimable(ctx: Context, card: CardRow): Promise<void> {
  if (card.reference) throw new Refusal("conflict", `${card.id} is a reference card, and can never be claimed.`);
  // A ready card has no unfinished parent: linking one sends it back to todo.
  if (card.status === "todo" || card.status === "review") await requireOpenGate(ctx, card);
  requireMove(card, "claim");
  if (card.landing === "queued") throw new Refusal("conflict", `${card.id} has been approved, and waits to land.`);
  if (card.stoppingRunId !== null) {
    throw new Refusal(
      "conflict",
      `The worker of run ${card.stoppingRunId} is not yet known to have stopped, so ${card.id} cannot be claimed. ` +
        "The dispatcher clears this within moments, if it is running.",
    );
  }
}

async function requireFreeManualSlot(ctx: Context, lane: Lane): Promise<void> {
  if (spawnsWorkers(lane) || lane.slots === null) return;
  if ((await ctx.db.run.count({ where: { releasedAt: null, lane: lane.name } })) >= lane.slots) {
    throw new Refusal("conflict", `Every slot of the lane "${lane.name}" is in use (${lane.slots}).`);
  }
}

/** The server's runner makes the checkout, before the write lock is taken. */
async function checkOutForClaim(outer: TaskContext, ref: { id: string; board?: string }): Promise<Place | null> {
  const chore = await inWriteTransaction(outer, async (ctx) => {
    const card = await loadCard(ctx, ref);
    const worktree = card.status === "ready" && mayWork(ctx.actor, card) && (await worktreeOf(ctx, card, LOCAL_HOST));
    return worktree && askChore(ctx, LOCAL_HOST, { kind: "check_out", board: card.boardSlug, card: card.id, worktree });
  });
  if (!chore) return null;
  await standInIfAlone(outer);
  const answer = await awaitChore(outer, chore);
  await inWriteTransaction(outer, (ctx) => dropChores(ctx, { id: chore }));
  if (answer === "absent" || !answer?.path) {
    const why = answer === "absent" ? "No dispatcher is running. `muster up` starts one." : answer?.problem;
    throw new Refusal("conflict", `The checkout of ${ref.id} cannot be made. ${why}`);
  }
  return {
    workspacePath: answer.path,
    workspaceHost: LOCAL_HOST,
    baseCommit: answer.commit,
    targetBranch: answer.branch,
  };
}

function makeWorkspace(ctx: Context, card: CardRow): Place {
  const request = { board: card.boardSlug, card: card.id, kind: card.workspaceKind, path: card.workspacePath };
  try {
    const workspacePath = prepareWorkspace(ctx.app.home, request);
    return { workspacePath, workspaceHost: card.workspaceKind === "scratch" ? LOCAL_HOST : null };
  } catch (error) {
    throw new Refusal("conflict", `The workspace of ${card.id} cannot be made: ${messageOf(error)}`);
  }
}
