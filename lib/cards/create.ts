import { syncAttention } from "@/lib/cards/attention";
import { loadOpenBoard, policyOf } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { cardJson } from "@/lib/model/json-columns";
import type { Status } from "@/lib/model/statuses";
import { warnedCardView } from "@/lib/model/views/card";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { inheritSubscriptions } from "@/lib/platform/outbox";
import { chooseChecks } from "./check-choice";
import { needsJudge, requireMayWaiveReview } from "./checks";
import { type NewCard, newCard } from "./create-input";
import { lineageOf, tenantOf } from "./lineage";
import { checkParent, loadLinkable } from "./link-rules";
import { type CardChanges, noteOnCard } from "./move";
import { resolves } from "./routing";
import { type CardRow, loadCard, seesCard } from "./store";
import { isCancelled, toCardView } from "./view";
import { addFirstWatchers } from "./watchers";
import { chooseWorkspace } from "./workspace-choice";

export const createCard = write({
  summary: "Create a card",
  route: "POST /boards/{board}/cards",
  access: ["create"],
  input: newCard.extend({ board: field.boardSlug }),
  output: warnedCardView,
  async run(ctx, { board: slug, ...input }) {
    const board = await loadOpenBoard(ctx, slug);
    const { card, warnings } = await insertCard(ctx, board, input);
    if (input.goal && !(await needsJudge(ctx, card, board))) {
      warnings.push(
        "No judge will read this card's contract and criteria: that takes a judge, and goal mode or a higher consequence.",
      );
    }
    // An agent is warned of an unknown assignee, since it does not see the board, where a person would notice.
    if (ctx.actor.kind === "run" && card.assignee !== null && !(await resolves(ctx, card.assignee))) {
      warnings.push(
        `No lane or person is named "${card.assignee}", so nothing will start this card. Assign it to one that exists.`,
      );
    }
    return { ...toCardView(card), warnings };
  },
});

export async function insertCard(
  ctx: WriteContext,
  board: Board,
  input: NewCard,
): Promise<{ card: CardRow; warnings: string[] }> {
  const boardSlug = board.slug;
  const idempotencyKey = input.idempotency_key;
  if (idempotencyKey !== undefined) {
    const first = await ctx.db.direct.one("Card", { boardSlug, idempotencyKey });
    if (first && !seesCard(ctx.actor, first))
      throw new Refusal("conflict", "That idempotency key is in use. Choose another.");
    if (first) return { card: first as CardRow, warnings: [] };
  }
  checkCombination(input);
  const origin = ctx.actor.run?.cardId ? await loadCard(ctx, { id: ctx.actor.run.cardId }) : null;
  if (input.review === false) requireMayWaiveReview(ctx.actor, board, origin);
  const parentIds = input.reviews ? [...input.parents, input.reviews] : input.parents;
  const parents = await loadLinkable(ctx, boardSlug, parentIds, "parents");
  const related = await loadLinkable(
    ctx,
    boardSlug,
    input.related.filter((id) => !parentIds.includes(id)),
    "related",
  );
  const warnings = parents.flatMap(checkParent);
  const status = firstStatus(
    input,
    parents.some((parent) => parent.completedAt === null),
  );
  const requesterId = ctx.actor.personId ?? origin?.requesterId ?? null;
  const id = await unusedCardId(ctx);
  const { columns: workspace, repository } = await chooseWorkspace(ctx, board, input, { id, origin });

  const card = await ctx.db.direct.insert("Card", {
    ...plainColumns(input),
    ...workspace,
    ...(await chooseChecks(ctx, board, input, { origin, repository, isCode: workspace.workspaceKind === "worktree" })),
    ...(await lineageOf(ctx, board, origin)),
    ...(status === "blocked" && firstHold(input)),
    id,
    title: input.title,
    boardSlug,
    status,
    assignee: input.assignee ?? (input.reference ? null : policyOf(board).default_assignee),
    tenant: tenantOf(ctx, input.tenant, origin),
    review: origin?.review || input.review,
    orphaned: parents.some(isCancelled),
    requesterId,
    createdBy: ctx.actor.name,
    createdByKey: ctx.actor.key,
    createdByRunId: ctx.actor.run?.id,
    createdAt: ctx.now,
    updatedAt: ctx.now,
    statusSince: ctx.now,
  });
  const links = [
    ...parents.map((parent) => ({ parentId: parent.id, childId: card.id, kind: "gates" })),
    ...related.map((other) => ({ parentId: other.id, childId: card.id, kind: "related" })),
  ];
  if (links.length > 0) await ctx.db.link.createMany({ data: links });
  const payload = {
    assignee: card.assignee,
    status,
    parents: parents.map((parent) => parent.id),
    tenant: card.tenant,
    workspace_kind: card.workspaceKind,
    related: related.length > 0 ? related.map((other) => other.id) : undefined,
    reason: card.holdReason ?? undefined,
  };
  await noteOnCard(ctx, card, { event: "created", payload }, status);
  await syncAttention(ctx, null, card);
  await inheritSubscriptions(ctx, card, [...payload.parents, ...(origin ? [origin.id] : [])]);
  await addFirstWatchers(ctx, card, input.watchers, origin);
  return { card: card as CardRow, warnings };
}

function checkCombination(input: NewCard): void {
  const blocked = input.initial_status === "blocked";
  if ([input.triage, input.reference, blocked].filter(Boolean).length > 1) {
    throw new Refusal("invalid", "A card starts in triage, blocked or as a reference: choose one of them.");
  }
  if (!blocked && (input.block_reason || input.block_clearer)) {
    throw new Refusal("invalid", 'A block reason or clearer needs the initial status "blocked".', {
      field: "block_reason",
    });
  }
  if (input.provider && !input.model) throw new Refusal("invalid", "A provider needs a model.", { field: "provider" });
}

function firstStatus(input: NewCard, waits: boolean): Status {
  if (input.triage) return "triage";
  if (input.initial_status === "blocked") return "blocked";
  return waits || input.reference ? "todo" : "ready";
}

function firstHold(input: NewCard): CardChanges {
  return {
    holdKind: input.block_kind,
    holdReason: input.block_reason ?? "Held since it was created",
    holdClearer: input.block_clearer ?? "requester",
  };
}

function plainColumns(input: NewCard): CardChanges {
  return {
    body: input.body,
    priority: input.priority,
    reference: input.reference,
    verifier: input.verifier || input.reviews !== undefined,
    reviewsId: input.reviews,
    idempotencyKey: input.idempotency_key,
    createdByLabel: input.created_by,
    keepProcesses: input.keep_processes,
    maxRuntimeSeconds: input.max_runtime_seconds,
    maxRetries: input.max_retries,
    skills: cardJson.skills.write([...new Set(input.skills)]),
    modelOverride: input.model,
    providerOverride: input.provider,
    reasoningEffort: input.reasoning_effort,
    hostLabels: cardJson.hostLabels.write(input.host_labels),
    projectId: input.project,
    sessionId: input.session_id,
  };
}

export async function unusedCardId(ctx: Context): Promise<string> {
  for (;;) {
    const id = ctx.app.drawCardId();
    if (!(await ctx.db.direct.has("Card", { id }))) return id;
  }
}
