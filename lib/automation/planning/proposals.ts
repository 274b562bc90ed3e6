import { z } from "zod";
import { type CardRow, loadCard, openParents } from "@/lib/cards";
import { loadBoard, openBoardSlugs, policyOf } from "@/lib/cards/boards";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { proposalJson } from "@/lib/model/json-columns";
import type { Plan } from "@/lib/model/plans";
import { epoch } from "@/lib/model/time";
import { HIDDEN_TITLE } from "@/lib/model/versions";
import {
  PROPOSAL_STATUSES,
  type ProposalKind,
  type ProposalStatus,
  type ProposalView,
  proposalView,
} from "@/lib/model/views/orchestration";
import { type Context, read } from "@/lib/platform/context";
import type { Proposal } from "@/lib/platform/db";
import { loadForecast } from "./outlook";
import { planningHash } from "./plan";

export const listProposals = read({
  summary: "List what models have proposed, newest first",
  route: "GET /proposals",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    id: field.cardId.optional().describe("Only this card's"),
    status: z.enum([...PROPOSAL_STATUSES, "all"]).default("open"),
    before: field.rowId.optional().describe("The id of the last proposal of the page before"),
    limit: z.int().min(1).max(500).default(100),
  }),
  output: z.array(proposalView),
  async run(ctx, { board, id, status, before, limit }) {
    const place = id
      ? { cardId: (await loadCard(ctx, { id, board })).id }
      : { boardSlug: { in: await openBoardSlugs(ctx, board) } };
    const rows = await ctx.db.proposal.findMany({
      where: { ...place, status: status === "all" ? undefined : status, id: { lt: before } },
      orderBy: { id: "desc" },
      take: limit,
    });
    const views: ProposalView[] = [];
    for (const row of rows) {
      const card = await visibleCard(ctx, row);
      if (card) views.push(await toProposalView(ctx, row, card));
    }
    return views;
  },
});

/** A proposal is as visible as its card. */
async function visibleCard(ctx: Context, proposal: Proposal): Promise<CardRow | null> {
  try {
    return await loadCard(ctx, { id: proposal.cardId });
  } catch (error) {
    if (isRefusal(error, "not_found")) return null;
    throw error;
  }
}

export async function loadOpenProposal(ctx: Context, id: number): Promise<Proposal> {
  const proposal = await ctx.db.proposal.findUnique({ where: { id } });
  if (!proposal || !(await visibleCard(ctx, proposal))) throw new Refusal("not_found", `There is no proposal ${id}.`);
  if (proposal.status === "open") return proposal;
  const news = proposal.decidedBy
    ? ` ${proposal.decidedBy} decided it.`
    : proposal.status === "superseded"
      ? " Read the newer one."
      : "";
  throw new Refusal("conflict", `Proposal ${id} is ${proposal.status}, not open.${news}`);
}

/** A card has one open proposal at most, and so one record in the inbox. */
export function attentionKey(cardId: string): string {
  return `proposal:${cardId}`;
}

export async function toProposalView(ctx: Context, proposal: Proposal, card: CardRow): Promise<ProposalView> {
  const { parts, title, body, assignee, rationale, warnings } = await planAsServed(ctx, proposal, card);
  const board = await loadBoard(ctx, card.boardSlug);
  const { outlookOf } = await loadForecast(ctx, board);
  const gated = (await openParents(ctx, card.id)).length > 0;
  const statusOf = (needs: unknown[]): string => (gated || needs.length > 0 ? "todo" : "ready");
  const isOpen = proposal.status === "open";
  const own = { status: card.status === "blocked" ? "blocked" : statusOf(parts), assignee: assignee ?? card.assignee };
  return {
    id: proposal.id,
    board: proposal.boardSlug,
    task_id: proposal.cardId,
    kind: proposal.kind as ProposalKind,
    status: proposal.status as ProposalStatus,
    stale: isOpen && proposal.cardHash !== planningHash(card),
    title,
    body,
    assignee,
    rationale,
    cards: parts.map((part) => {
      const assignee = part.assignee ?? policyOf(board).default_assignee;
      const outlook = part.id ? "exists" : outlookOf({ status: statusOf(part.parents), assignee });
      return { ...part, assignee, outlook };
    }),
    outlook: isOpen ? outlookOf(own) : null,
    warnings,
    error: proposal.error,
    model: proposal.model,
    usage: { input_tokens: proposal.inputTokens, output_tokens: proposal.outputTokens, cost_usd: proposal.costUsd },
    requested_by: proposal.requestedBy,
    created_at: epoch(proposal.createdAt),
    decided_by: proposal.decidedBy,
    decided_at: epoch(proposal.decidedAt),
  };
}

/** An accepted plan is the first version of its cards' texts, so it reads as those cards do now. */
async function planAsServed(ctx: Context, proposal: Proposal, card: CardRow): Promise<Plan> {
  const plan = proposalJson.content.read(proposal);
  if (proposal.status !== "accepted") return plan;
  const ids = plan.parts.flatMap(({ id }) => id ?? []);
  const made = await ctx.db.direct.all("Card", { id: ids }, ["id", "title", "body", "hiddenAt"]);
  const parts = plan.parts.map((part) => {
    const now = made.find(({ id }) => id === part.id);
    if (!now) return part;
    return { ...part, title: now.hiddenAt ? HIDDEN_TITLE : now.title, body: (!now.hiddenAt && now.body) || "" };
  });
  return { ...plan, parts, title: plan.title && card.title, body: plan.body && card.body };
}
