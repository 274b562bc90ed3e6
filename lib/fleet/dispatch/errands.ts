import { conversationErrands } from "@/lib/automation/conversations";
import { jobErrands } from "@/lib/automation/jobs";
import { policyOf } from "@/lib/cards/boards";
import { configOf, DEFAULT_LANE_CONFIG, type LaneKind } from "@/lib/model/lanes";
import { isRemote, whyHostCannotConfine } from "@/lib/model/placement";
import { RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import type { AssignmentView, RunSubject } from "@/lib/model/views/runner";
import { type Context, readSetting, type WriteContext } from "@/lib/platform/context";
import type { Board, Lane, Run, Runner } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";
import { admitRun } from "@/lib/runs/breakers";
import type { Errand, ErrandSubject } from "@/lib/runs/errands";
import { isPaused, spawnsWorkers } from "@/lib/runs/lanes";
import { roomOn } from "./room";
import { settingsFor } from "./settings";

/** Scripts take no slot, or else a full host could not run its own monitoring jobs. This limit bounds them instead. */
const MAX_SCRIPTS = 8;

const SUBJECTS: Record<Exclude<RunSubject, "card" | "landing">, ErrandSubject> = {
  conversation: conversationErrands,
  job: jobErrands,
};

/** Null for the run of a card or a landing. */
export function errandSubjectOf(run: Pick<Run, "subject">): ErrandSubject | null {
  return (SUBJECTS as Record<string, ErrandSubject>)[run.subject] ?? null;
}

interface ErrandStart {
  subject: ErrandSubject;
  errand: Errand;
  board: Board;
  lane: Lane | null;
}

/** Errands get a free slot ahead of cards: they are short, and are wanted at a set time. */
export async function planErrands(ctx: Context, host: string): Promise<ErrandStart[]> {
  const waiting: Pick<ErrandStart, "subject" | "errand">[] = [];
  for (const subject of Object.values(SUBJECTS)) {
    for (const errand of await subject.waiting(ctx)) waiting.push({ subject, errand });
  }
  if (waiting.length === 0 || (await readSetting(ctx, "pause"))) return [];
  const lanes = await ctx.db.lane.findMany();
  const room = await roomOn(ctx, host, lanes);
  let slots = room.host.state === "up" ? room.free : 0;
  // A script is a file or a shell line on the server, and runs there even while the server is drained.
  let scripts = isRemote(host) || whyHostCannotConfine(room.host) ? 0 : MAX_SCRIPTS - room.load.scripts;
  const boards = await ctx.db.board.findMany({ where: { archivedAt: null } });
  return waiting.flatMap(({ subject, errand }): ErrandStart[] => {
    const board = boards.find(({ slug }) => slug === errand.board);
    if (!board) return [];
    if (errand.lane === null) return scripts-- > 0 ? [{ subject, errand, board, lane: null }] : [];
    const lane = lanes.find(({ name }) => name === errand.lane);
    if (!lane || !spawnsWorkers(lane) || isPaused(lane, ctx.now) || board.pausedAt) return [];
    const free = room.laneFree.get(lane.name) ?? 0;
    if (free <= 0 || slots-- <= 0) return [];
    room.laneFree.set(lane.name, free - 1);
    return [{ subject, errand, board, lane }];
  });
}

export async function startErrands(ctx: WriteContext, runner: Runner): Promise<AssignmentView[]> {
  const assignments: AssignmentView[] = [];
  for (const { subject, errand, board, lane } of await planErrands(ctx, runner.host)) {
    if (lane && !(await admitRun(ctx, board, lane))) continue;
    const claim = { runnerId: runner.id, host: runner.host, marker: randomHex(16), leaseSeconds: RUNNER_LEASE_SECONDS };
    assignments.push(await errandAssignment(ctx, subject, await subject.start(ctx, errand, claim)));
  }
  return assignments;
}

export async function errandAssignment(ctx: Context, subject: ErrandSubject, run: Run): Promise<AssignmentView> {
  const brief = await subject.brief(ctx, run);
  const board = await ctx.db.board.findUniqueOrThrow({ where: { slug: run.boardSlug } });
  const lane = run.lane === null ? null : await ctx.db.lane.findUnique({ where: { name: run.lane } });
  const own = lane ? configOf(lane) : { ...DEFAULT_LANE_CONFIG, command: brief.command };
  const { config, ...variables } = await settingsFor(ctx, run, own, board);
  return {
    run_id: run.id,
    subject: run.subject as RunSubject,
    marker: run.marker ?? "",
    board: board.slug,
    ...variables,
    lane: { name: lane?.name ?? "", kind: (lane?.kind ?? "command") as LaneKind, config },
    tool_failure_limit: policyOf(board).tool_failure_limit,
    max_runtime_seconds: run.maxRuntimeSeconds ?? policyOf(board).max_runtime_seconds,
    kept_markers: [],
    card: {
      id: brief.id,
      title: brief.title,
      goal_mode: false,
      verifier: false,
      tenant: null,
      workspace_kind: brief.workdir === null ? "scratch" : "dir",
      workspace_path: brief.workdir,
      keep_processes: false,
      model: brief.model ?? config.model,
      provider: brief.model ? brief.provider : config.provider,
      reasoning_effort: brief.effort ?? config.effort,
      skills: brief.skills,
    },
    worktree: null,
    worker: run.workerPid === null ? null : { pid: run.workerPid, birth: run.workerBirth },
  };
}
