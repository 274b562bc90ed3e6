import { z } from "zod";
import { openAttention } from "@/lib/cards/attention";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { boardScope, type Context, read, type WriteContext, write } from "@/lib/platform/context";
import type { Ask, Run } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { askView, decideAsk, toAskView } from "./asks";

/** Opens a request for permission as a card's run does, but its inbox entry links to the job or the conversation. */
export async function openErrandAsk(
  ctx: WriteContext,
  run: Run,
  page: { title: string; link: string },
  action: Pick<Ask, "title" | "detail">,
): Promise<number> {
  const { id } = await ctx.db.ask.create({ data: { ...action, runId: run.id, createdAt: ctx.now } });
  const { boardSlug } = run;
  const { title, link } = page;
  await appendEvent(ctx, { kind: "permission_asked", boardSlug, runId: run.id, payload: { ask: id } });
  await openAttention(ctx, `ask:${id}`, {
    kind: "permission",
    role: "reviewer",
    boardSlug,
    title,
    link,
    detail: action.title,
  });
  return id;
}

export const listRunAsks = read({
  summary: "List the actions that the agent of a job or a conversation has asked permission for",
  route: "GET /runs/{run_id}/asks",
  access: ["read"],
  input: z.strictObject({ run_id: field.rowId }),
  output: z.array(askView),
  async run(ctx, { run_id }) {
    const run = await loadErrandRun(ctx, run_id);
    const asks = await ctx.db.ask.findMany({ where: { runId: run.id }, orderBy: { id: "asc" } });
    return asks.map((ask) => toAskView(ask, run.endedAt === null));
  },
});

export const answerRunAsk = write({
  summary: "Allow or deny an action that the agent of a job or a conversation has asked permission for",
  route: "POST /runs/{run_id}/asks/{ask_id}",
  access: ["route", "review"],
  guard: { field: "ask_id" },
  input: z.strictObject({ run_id: field.rowId, ask_id: field.rowId, allow: z.boolean() }),
  output: askView,
  async run(ctx, { run_id, ask_id: id, allow }) {
    const run = await loadErrandRun(ctx, run_id);
    const ask = await ctx.db.ask.findFirst({ where: { id, runId: run.id } });
    if (!ask) throw new Refusal("not_found", `Run ${run.id} has no request ${id}.`);
    const decided = await decideAsk(ctx, ask, run.endedAt === null, allow);
    const kind = allow ? "permission_allowed" : "permission_denied";
    await appendEvent(ctx, { kind, boardSlug: run.boardSlug, runId: run.id, payload: { ask: id } });
    return decided;
  },
});

async function loadErrandRun(ctx: Context, id: number): Promise<Run> {
  const run = await ctx.db.run.findFirst({ where: { id, cardId: null, ...boardScope(ctx.actor) } });
  if (!run) throw new Refusal("not_found", `There is no run ${id} of a job or a conversation.`);
  return run;
}
