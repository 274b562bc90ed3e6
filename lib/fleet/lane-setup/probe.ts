import { z } from "zod";
import { type CardRow, cancelCard, createCard, loadCard } from "@/lib/cards";
import { archiveBoard, createBoard, restoreBoard } from "@/lib/cards/boards";
import { loadFleet } from "@/lib/fleet";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { PROBE_BOARD as board } from "@/lib/model/statuses";
import { addSeconds } from "@/lib/model/time";
import { type LaneTestView, laneTestView } from "@/lib/model/views/lane-setup";
import {
  type Context,
  inReadTransaction,
  inWriteTransaction,
  task,
  type WriteContext,
  write,
} from "@/lib/platform/context";
import { RunLog } from "@/lib/platform/run-logs";
import { loadLane, spawnsWorkers } from "@/lib/runs/lanes";
import { codeWordIn, probeBody } from "./probe-card";
import { judgeSteps } from "./steps";

const LOG_TAIL_BYTES = 4000;
/** How long past its time limit a test is left for whoever is following it. */
const ABANDONED_SECONDS = 60;

export const startLaneTest = write({
  summary: "Test a lane: give it a real probe card, on a board that is archived again afterwards",
  route: "POST /lanes/{name}/test",
  access: ["install"],
  input: z.strictObject({ name: field.name, timeout_seconds: z.int().min(1).max(3600).default(180) }),
  output: laneTestView.pick({ lane: true, board: true, task_id: true }),
  async run(ctx, { name, timeout_seconds }) {
    if (!spawnsWorkers(await loadLane(ctx, name))) {
      throw new Refusal("conflict", `The lane "${name}" is manual: Muster starts no worker for it that it could test.`);
    }
    await tidyLaneTests(ctx);
    await openProbeBoard(ctx);
    const probe = createCard.input.parse({
      board,
      title: `Test of the lane ${name}`,
      body: probeBody(),
      assignee: name,
      workspace_kind: "scratch",
      priority: 1_000_000,
      max_runtime_seconds: timeout_seconds,
      max_retries: 1,
    });
    return { lane: name, board, task_id: (await createCard.run(ctx, probe, undefined)).id };
  },
});

export const followLaneTest = task({
  summary: "See how far a lane's test has come. Once it is over, this puts its probe card away",
  route: "POST /lane-tests/{id}",
  access: ["install"],
  input: z.strictObject({ id: field.cardId, stop: z.boolean().default(false).describe("End the test now") }),
  output: laneTestView,
  async run(scope, { id, stop }) {
    const test = await inReadTransaction(scope, async (ctx) => observe(ctx, await loadCard(ctx, { board, id }), stop));
    if (test.state !== "running") await inWriteTransaction(scope, (ctx) => tidyLaneTests(ctx, id));
    return test;
  },
});

/** Archives a finished probe and any that nobody follows, and then their board, unless a test is still under way. */
async function tidyLaneTests(ctx: WriteContext, finishedId?: string): Promise<void> {
  if (!(await ctx.db.board.findFirst({ where: { slug: board, archivedAt: null } }))) return;
  const open = await ctx.db.card.findMany({ where: { boardSlug: board, status: { not: "archived" } } });
  const over = open.filter(
    (card) => card.id === finishedId || addSeconds(deadlineOf(card), ABANDONED_SECONDS) <= ctx.now,
  );
  for (const { id } of over) await cancelCard(ctx, await loadCard(ctx, { id }), "archive");
  if (over.length === open.length) await archiveBoard.run(ctx, { board }, undefined);
}

async function openProbeBoard(ctx: WriteContext): Promise<void> {
  const existing = await ctx.db.board.findUnique({ where: { slug: board } });
  if (existing?.archivedAt) await restoreBoard.run(ctx, { board }, undefined);
  if (!existing) await createBoard.run(ctx, { slug: board, name: "Lane tests" }, undefined);
}

function deadlineOf(card: Pick<CardRow, "createdAt" | "maxRuntimeSeconds">): Date {
  return addSeconds(card.createdAt, card.maxRuntimeSeconds ?? 0);
}

async function observe(ctx: Context, card: CardRow, stop: boolean): Promise<LaneTestView> {
  const lane = card.assignee ?? "";
  const run = await ctx.db.run.findFirst({ where: { cardId: card.id }, orderBy: { id: "asc" } });
  const stopped = stop || card.status === "archived" ? "the test was stopped" : null;
  const steps = judgeSteps({
    lane,
    run,
    fleet: await loadFleet(ctx),
    commented: run !== null && (await ctx.db.comment.count({ where: { cardId: card.id, runId: run.id } })) > 0,
    codeWord: codeWordIn(card.body),
    givenUp: ctx.now >= deadlineOf(card) ? `the test's ${card.maxRuntimeSeconds} seconds were up` : stopped,
  });
  const has = (state: string): boolean => steps.some((step) => step.state === state);
  return {
    lane,
    board,
    task_id: card.id,
    state: has("failed") ? "failed" : has("waiting") ? "running" : "passed",
    steps,
    log_tail: run ? new RunLog(ctx.app.home, run).read(-LOG_TAIL_BYTES, LOG_TAIL_BYTES).text : "",
  };
}
