import { z } from "zod";
import { annotateCard, type CardRow, toCardView } from "@/lib/cards";
import * as field from "@/lib/model/fields";
import { guidanceFor, NUDGE } from "@/lib/model/guidance";
import { cardJson, runJson } from "@/lib/model/json-columns";
import { configOf, isAgentKind } from "@/lib/model/lanes";
import { isRemote } from "@/lib/model/placement";
import { confinement } from "@/lib/model/views/confinement";
import { turnView } from "@/lib/model/views/runner";
import { issueCredential } from "@/lib/people/credentials";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Lane, Run } from "@/lib/platform/db";
import { buildContext } from "@/lib/runs";
import { loadLane } from "@/lib/runs/lanes";
import { markContextRead } from "@/lib/runs/steering";
import { beginErrandTurn } from "./errand-turns";
import { learnedFor } from "./learned";
import { loadOwnErrand, loadOwnOpenRun, loadOwnRun, ownRunRef } from "./ownership";

export const beginTurn = write({
  summary: "Start a turn: get the worker's tokens, its context, and the files to lay out for it",
  route: "POST /runners/{runner_id}/runs/{run_id}/turns",
  access: ["supervise"],
  secret: true,
  input: ownRunRef.extend({
    workspace: field.absolutePath,
    inputs: field.absolutePath,
    base: field.commit.optional().describe("The commit of its target that a checkout has taken in"),
    target: field.label.optional().describe("That branch"),
    checkout_note: field.note.optional().describe("What the worker must know about the state of its checkout"),
    confinement: z.strictObject(confinement.shape).optional().describe("What is in force for the worker"),
    nudge: z.boolean().default(false).describe("The last turn ended without a report"),
  }),
  output: turnView,
  async run(ctx, { workspace, inputs, base, target, checkout_note: note, confinement: inForce, nudge, ...ref }) {
    const { id } = await loadOwnRun(ctx, ref);
    await ctx.db.direct.update("Run", { id }, { confinement: runJson.confinement.write(inForce) });
    const errand = await loadOwnErrand(ctx, ref);
    if (errand) return beginErrandTurn(ctx, errand.subject, errand.run);
    const { run, card: claimed } = await loadOwnOpenRun(ctx, ref);
    const lane = await loadLane(ctx, run.lane ?? "");
    const turn = run.turns + 1;
    await ctx.db.direct.update("Run", { id: run.id }, { turns: turn, phase: "working" });
    const card = await recordWorkspace(ctx, claimed, run, { path: workspace, base, target });
    const checkout = note ? [`## Your checkout\n\n${note}`] : [];
    const { text, isCut, files } = await buildContext(ctx, card, { inputsFolder: inputs });
    const learned = await learnedFor(ctx, run, lane, {
      skills: cardJson.skills.read(card),
      tenant: card.tenant,
    });
    const isAgent = isAgentKind(lane.kind);
    // An agent that remembers earlier turns gets only the follow-up, so new comments reach it with its next tool
    // result.
    if (!isAgent || (!nudge && run.feedback === null)) await markContextRead(ctx, card.id, run.id);
    const sessionId = isAgent ? (run.sessionId ?? (await earlierSession(ctx, run))) : null;
    const { secret: full } = await issueCredential(ctx, { kind: "run", runId: run.id });
    return {
      turn,
      token: isAgent ? (await issueCredential(ctx, { kind: "run_fenced", runId: run.id })).secret : full,
      mcp_token: full,
      context: [...(isAgent ? [guidance(lane, run, card)] : []), text, ...checkout, ...learned.sections].join("\n\n"),
      context_is_cut: isCut,
      follow_up: nudge
        ? NUDGE
        : run.feedback &&
          ["The card is not finished yet.", run.feedback, ...checkout, "Go on, and report when you are done."].join(
            "\n\n",
          ),
      resume_session: sessionId,
      resume_cost_usd: sessionId === null ? 0 : await costOfSession(ctx, card.id, sessionId),
      missing_skills: learned.missing,
      card: isRemote(run.host) ? toCardView(card) : undefined,
      files: files.map(({ attachment_id, path }) => ({ attachment_id, path })),
    };
  },
});

export async function recordWorkspace(
  ctx: WriteContext,
  card: CardRow,
  run: Run,
  { path, base, target }: { path: string; base?: string; target?: string },
): Promise<CardRow> {
  const start = { baseCommit: base ?? card.baseCommit, targetBranch: target ?? card.targetBranch };
  if (card.workspacePath === path && card.workspaceHost === run.host) {
    if (card.repoPath !== null) await ctx.db.direct.update("Card", { seq: card.seq }, start);
    return { ...card, ...start };
  }
  return annotateCard(ctx, card, {
    event: "workspace_made",
    payload: { path, base, host: isRemote(run.host) ? run.host : undefined },
    runId: run.id,
    set: { workspacePath: path, workspaceHost: run.host, ...start },
  });
}

function guidance(lane: Lane, run: Run, card: CardRow): string {
  const working = configOf(lane).roles.includes("orchestrator") ? "orchestrator" : "worker";
  const facts = {
    tenant: card.tenant,
    verifier: card.verifier && run.queue !== "review",
    worktree: card.repoPath !== null,
  };
  return guidanceFor(run.queue === "review" ? "reviewer" : working, facts);
}

/** The lane's last conversation about this card, unless that one ended in a fault, which it might repeat. */
async function earlierSession(ctx: WriteContext, run: Run): Promise<string | null> {
  const earlier = await ctx.db.run.findFirst({
    where: { cardId: run.cardId, lane: run.lane, host: run.host, sessionId: { not: null } },
    orderBy: { id: "desc" },
    select: { sessionId: true, outcome: true },
  });
  const faulty = ["crashed", "protocol_violation", "timed_out", "stale", "spawn_failed", "tool_loop"].includes(
    earlier?.outcome ?? "",
  );
  return faulty ? null : (earlier?.sessionId ?? null);
}

async function costOfSession(ctx: WriteContext, cardId: string, sessionId: string): Promise<number> {
  return (await ctx.db.run.aggregate({ where: { cardId, sessionId }, _sum: { costUsd: true } }))._sum.costUsd ?? 0;
}
