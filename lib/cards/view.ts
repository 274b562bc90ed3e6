import { cardJson } from "@/lib/model/json-columns";
import type { Clearer, HoldKind, Status } from "@/lib/model/statuses";
import { epoch } from "@/lib/model/time";
import { HIDDEN_TITLE } from "@/lib/model/versions";
import type { CardBrief, CardView, HoldView } from "@/lib/model/views/card";
import type { Card } from "@/lib/platform/db";
import type { BRIEF_COLUMNS } from "./store";

export function toCardView(card: Card): CardView {
  return {
    id: card.id,
    title: card.title,
    body: card.body,
    assignee: card.assignee,
    status: card.status as Status,
    priority: card.priority,
    tenant: card.tenant,
    workspace_kind: card.workspaceKind,
    workspace_path: card.workspacePath,
    branch_name: card.branchName,
    project_id: card.projectId,
    created_by: card.createdBy,
    created_at: epoch(card.createdAt),
    started_at: epoch(card.startedAt),
    completed_at: epoch(card.completedAt),
    result: card.result,
    skills: cardJson.skills.read(card),
    max_retries: card.maxRetries,
    model_override: card.modelOverride,
    provider_override: card.providerOverride,
    session_id: card.sessionId,
    workflow_template_id: card.workflowTemplateId,
    current_step_key: card.currentStepKey,
    board: card.boardSlug,
    created_by_label: card.createdByLabel,
    max_runtime_seconds: card.maxRuntimeSeconds,
    reasoning_effort: card.reasoningEffort,
    last_failure_error: card.lastError,
    consecutive_failures: card.failures,
    attempts: card.attempts,
    current_run_id: card.currentRunId,
    hold: toHoldView(card),
    wake_at: epoch(card.wakeAt),
    reference: card.reference,
    review: card.review,
    implementer: card.implementer,
    reviewer: card.reviewer,
    completion_contract: card.completionContract,
    consequence: card.consequence as CardView["consequence"],
    gates: cardJson.gates.read(card),
    goal_mode: card.goalMode,
    goal: cardJson.goal.read(card),
    goal_max_turns: card.goalMaxTurns,
    goal_turns: card.goalTurns,
    mark: card.mark as CardView["mark"],
    max_tokens: card.maxTokens,
    max_usd: card.maxUsd,
    review_rounds: card.reviewRounds,
    breaker: cardJson.breaker.read(card),
    repository: card.repoPath,
    repo: card.repoName,
    target_branch: card.targetBranch,
    landing: card.landing as CardView["landing"],
    reverts: card.revertsId,
    verifier: card.verifier,
    reviews: card.reviewsId,
    origin: card.originId,
    keep_processes: card.keepProcesses,
    host_labels: cardJson.hostLabels.read(card),
    workspace_host: card.workspaceHost,
    cancelled: isCancelled(card),
    updated_at: epoch(card.updatedAt),
    status_since: epoch(card.statusSince),
  };
}

export function toCardBrief(card: Pick<Card, keyof typeof BRIEF_COLUMNS>): CardBrief {
  const { id, assignee } = card;
  const title = card.hiddenAt ? HIDDEN_TITLE : card.title;
  return { id, title, status: card.status as Status, assignee, cancelled: isCancelled(card) };
}

export function toHoldView(
  card: Pick<Card, "holdKind" | "holdReason" | "holdClearer" | "holdNeedsPerson" | "blockCounts">,
): HoldView | null {
  if (card.holdKind === null) return null;
  return {
    kind: card.holdKind as HoldKind,
    reason: card.holdReason ?? "",
    clearer: card.holdClearer as Clearer,
    needs_person: card.holdNeedsPerson,
    number: Object.values(cardJson.blockCounts.read(card) ?? {}).reduce((sum, count) => sum + count, 0),
  };
}

/** A reference card was never to be done, so archiving it cancels nothing. */
export function isCancelled(card: Pick<Card, "status" | "completedAt" | "reference">): boolean {
  return card.status === "archived" && card.completedAt === null && !card.reference;
}
