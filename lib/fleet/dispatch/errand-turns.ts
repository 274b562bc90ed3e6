import type { GateSpec } from "@/lib/model/checks";
import { errandRunJson } from "@/lib/model/json-columns";
import type { TurnView } from "@/lib/model/views/runner";
import { issueCredential } from "@/lib/people/credentials";
import type { WriteContext } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import type { ErrandResult, ErrandSubject } from "@/lib/runs/errands";
import { learnedFor } from "./learned";

export async function beginErrandTurn(ctx: WriteContext, subject: ErrandSubject, run: Run): Promise<TurnView> {
  const turn = run.turns + 1;
  await ctx.db.run.updateMany({ where: { id: run.id }, data: { turns: turn, phase: "working" } });
  const { prompt, followUp, resumeSession } = await subject.beginTurn(ctx, run);
  const lane = run.lane === null ? null : await ctx.db.lane.findUnique({ where: { name: run.lane } });
  const learned =
    lane && (await learnedFor(ctx, run, lane, { skills: (await subject.brief(ctx, run)).skills, tenant: null }));
  // An errand's worker cannot end its run with any token, so its token needs no fence.
  const { secret: token } = await issueCredential(ctx, { kind: "run", runId: run.id });
  const where = { subjectId: run.subjectId, subject: run.subject, sessionId: resumeSession };
  const spent = resumeSession === null ? null : await ctx.db.run.aggregate({ where, _sum: { costUsd: true } });
  return {
    turn,
    token,
    mcp_token: token,
    context: [...(learned?.sections ?? []), prompt].join("\n\n"),
    follow_up: followUp,
    resume_session: resumeSession,
    resume_cost_usd: spent?._sum.costUsd ?? 0,
    missing_skills: learned?.missing ?? [],
    files: [],
    context_is_cut: false,
  };
}

/** Stores the reply first, so that it survives a restart during the gates. */
export async function beginErrandChecks(
  ctx: WriteContext,
  subject: ErrandSubject,
  run: Run,
  reply = "",
): Promise<{ artifacts: []; attached: []; gates: GateSpec[]; reviewed_commit: null; seen: []; worktree: null }> {
  const submission = run.submission ?? errandRunJson.submission.write({ reply });
  await ctx.db.run.updateMany({ where: { id: run.id }, data: { phase: "checking", submission } });
  return {
    artifacts: [],
    attached: [],
    gates: await subject.gates(ctx, run),
    reviewed_commit: null,
    seen: [],
    worktree: null,
  };
}

export async function settleErrand(
  ctx: WriteContext,
  subject: ErrandSubject,
  run: Run,
  found: Omit<ErrandResult, "reply">,
): ReturnType<ErrandSubject["settle"]> {
  await ctx.db.run.updateMany({ where: { id: run.id }, data: { submission: null } });
  return subject.settle(ctx, run, { ...found, reply: errandRunJson.submission.read(run)?.reply ?? "" });
}
