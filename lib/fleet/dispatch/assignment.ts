import { policyOf } from "@/lib/cards/boards";
import { LOCAL_HOST } from "@/lib/model/access";
import { cardJson } from "@/lib/model/json-columns";
import type { LaneKind } from "@/lib/model/lanes";
import { configOf } from "@/lib/model/lanes";
import type { AssignmentView } from "@/lib/model/views/runner";
import type { WriteContext } from "@/lib/platform/context";
import type { Board, Card, Lane, Run } from "@/lib/platform/db";
import { worktreeOf } from "@/lib/runs";
import { settingsFor } from "./settings";

export async function toAssignment(
  ctx: WriteContext,
  run: Run,
  card: Card,
  lane: Pick<Lane, "name" | "kind" | "config">,
  board: Board,
): Promise<AssignmentView> {
  const { config, ...variables } = await settingsFor(ctx, run, configOf(lane), board);
  const kept = card.keepProcesses
    ? await ctx.db.run.findMany({ where: { cardId: card.id, id: { lt: run.id } }, select: { marker: true } })
    : [];
  return {
    run_id: run.id,
    subject: "card",
    marker: run.marker ?? "",
    board: board.slug,
    ...variables,
    lane: { name: lane.name, kind: lane.kind as LaneKind, config },
    tool_failure_limit: policyOf(board).tool_failure_limit,
    max_runtime_seconds: run.maxRuntimeSeconds ?? policyOf(board).max_runtime_seconds,
    // A reviewer needs what the worker left running; a new attempt must not start beside it.
    kept_markers: run.queue === "review" ? [] : kept.flatMap((earlier) => earlier.marker ?? []),
    card: {
      id: card.id,
      title: card.title,
      goal_mode: card.goalMode && run.queue !== "review",
      verifier: card.verifier,
      tenant: card.tenant,
      workspace_kind: card.workspaceKind,
      workspace_path: card.workspacePath,
      keep_processes: card.keepProcesses,
      model: card.modelOverride ?? config.model,
      provider: card.modelOverride ? card.providerOverride : config.provider,
      reasoning_effort: card.reasoningEffort ?? config.effort,
      skills: cardJson.skills.read(card),
    },
    worktree: await worktreeOf(ctx, card, run.host ?? LOCAL_HOST),
    worker: run.workerPid === null ? null : { pid: run.workerPid, birth: run.workerBirth },
  };
}
