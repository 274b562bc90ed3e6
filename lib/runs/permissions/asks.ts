import { z } from "zod";
import { loadCard, noteOnCard } from "@/lib/cards";
import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { epoch } from "@/lib/model/time";
import { forbid, read, type WriteContext, write } from "@/lib/platform/context";
import type { Ask, Card } from "@/lib/platform/db";

export const askView = z.object({
  id: z.int(),
  task_id: z.string().nullable(),
  run_id: z.int(),
  title: z.string(),
  detail: z.string().describe("The exact action"),
  state: z.enum(["open", "allowed", "denied", "lapsed"]).describe("One that outlasts its run lapses"),
  decided_by: z.string().nullable(),
  created_at: z.int(),
});
type AskView = z.output<typeof askView>;

export async function openAsk(
  ctx: WriteContext,
  card: Card,
  runId: number,
  action: Pick<Ask, "title" | "detail">,
): Promise<number> {
  const { id } = await ctx.db.ask.create({ data: { ...action, runId, cardId: card.id, createdAt: ctx.now } });
  await noteOnCard(ctx, card, { event: "permission_asked", payload: { ask: id, title: action.title }, runId });
  await openAttention(ctx, `ask:${id}`, {
    kind: "permission",
    role: "reviewer",
    title: card.title,
    detail: action.title,
    boardSlug: card.boardSlug,
    cardId: card.id,
  });
  return id;
}

/** Takes a finished run's unanswered requests out of the inbox. */
export async function closeAsks(ctx: WriteContext, runId: number): Promise<void> {
  const open = await ctx.db.ask.findMany({ where: { runId, allowed: null }, select: { id: true } });
  for (const { id } of open) await resolveAttention(ctx, `ask:${id}`);
}

export const listAsks = read({
  summary: "List the actions that a card's agent has asked permission for",
  route: "GET /boards/{board}/cards/{id}/asks",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: z.array(askView),
  async run(ctx, ref) {
    const card = await loadCard(ctx, ref);
    const asks = await ctx.db.ask.findMany({ where: { cardId: card.id }, orderBy: { id: "asc" } });
    return asks.map((ask) => toAskView(ask, ask.runId === card.currentRunId));
  },
});

export const answerAsk = write({
  summary: "Allow or deny an action that an agent has asked permission for",
  route: "POST /boards/{board}/cards/{id}/asks/{ask_id}",
  access: ["route", "review"],
  guard: { field: "ask_id" },
  input: z.strictObject({
    ...field.cardRef,
    ask_id: field.rowId.describe("The request's number in the list of asks"),
    allow: z.boolean(),
  }),
  output: askView,
  async run(ctx, { ask_id: id, allow, ...ref }) {
    const card = await loadCard(ctx, ref);
    const ask = await ctx.db.ask.findFirst({ where: { id, cardId: card.id } });
    if (!ask) throw new Refusal("not_found", `${card.id} has no request ${id}.`);
    const decided = await decideAsk(ctx, ask, ask.runId === card.currentRunId, allow);
    const event = allow ? "permission_allowed" : "permission_denied";
    await noteOnCard(ctx, card, { event, payload: { ask: id, title: ask.title }, runId: ask.runId });
    return decided;
  },
});

export async function decideAsk(ctx: WriteContext, ask: Ask, runIsOpen: boolean, allow: boolean): Promise<AskView> {
  const { actor } = ctx;
  if (actor.kind === "run" || (allow && actor.kind !== "person")) {
    throw forbid("Only a person, with their own credential, may allow what an agent asks for.");
  }
  const { id, state } = toAskView(ask, runIsOpen);
  if (state !== "open") throw new Refusal("conflict", `Request ${id} is no longer open: it is ${state}.`);
  const decided = await ctx.db.ask.update({
    where: { id },
    data: { allowed: allow, decidedBy: actor.name, decidedAt: ctx.now },
  });
  await resolveAttention(ctx, `ask:${id}`);
  return toAskView(decided, runIsOpen);
}

export function toAskView(ask: Ask, runIsOpen: boolean): AskView {
  const unanswered = runIsOpen ? "open" : "lapsed";
  return {
    id: ask.id,
    task_id: ask.cardId,
    run_id: ask.runId,
    title: ask.title,
    detail: ask.detail,
    state: ask.allowed === null ? unanswered : ask.allowed ? "allowed" : "denied",
    decided_by: ask.decidedBy,
    created_at: epoch(ask.createdAt),
  };
}
