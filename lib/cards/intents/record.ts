import { z } from "zod";
import { type CardRow, loadOpenCard, noteOnCard, standingOn } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { type Context, forbid, requirePermission, write } from "@/lib/platform/context";
import type { Intent } from "@/lib/platform/db";
import { intentView, toIntentView } from "./view";

const intentRef = z.strictObject({
  ...field.cardRef,
  ...field.runGuard,
  key: field.label.describe("Names the side effect, and is the same on every attempt, such as email:invoice-42"),
});

export const beginIntent = write({
  summary: "Record that a side effect is about to happen, and learn whether it already has",
  route: "POST /boards/{board}/cards/{id}/intents",
  access: ["comment"],
  guard: { field: "run_id" },
  input: intentRef.extend({ description: field.note.optional().describe("What it does, and how to check for it") }),
  output: intentView.extend({
    state: z.enum(["new", "done", "unknown"]).describe("unknown: it was begun, and no result was recorded"),
  }),
  async run(ctx, { key, description, run_id, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    if (!(await worksOn(ctx, card, run_id))) {
      throw forbid(`Only the worker of ${card.id}'s open run can begin an intent on it.`);
    }
    const known = await findIntent(ctx, card, key);
    if (known) return { ...toIntentView(known), state: known.finishedAt ? ("done" as const) : ("unknown" as const) };
    const runId = card.currentRunId;
    const intent = await ctx.db.intent.create({
      data: { cardId: card.id, key, description, runId, begunBy: ctx.actor.name, begunAt: ctx.now },
    });
    await noteOnCard(ctx, card, { event: "intent_begun", payload: { key }, runId });
    return { ...toIntentView(intent), state: "new" as const };
  },
});

export const finishIntent = write({
  summary: "Record the result of a side effect",
  route: "POST /boards/{board}/cards/{id}/intents/result",
  access: ["comment"],
  // An intent has one result, which stands.
  guard: { field: "key" },
  input: intentRef.extend({ result: field.requiredNote }),
  output: intentView,
  async run(ctx, { key, result, run_id, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    if (!(await worksOn(ctx, card, run_id))) {
      requirePermission(ctx.actor, ["route"], "record the result of another worker's intent");
    }
    const known = await findIntent(ctx, card, key);
    if (!known) throw new Refusal("not_found", `${card.id} has no intent "${key}". Begin it first, without a result.`);
    if (known.result === result) return toIntentView(known);
    if (known.finishedAt) throw new Refusal("conflict", `The intent "${key}" already has a result, which stands.`);
    const intent = await ctx.db.intent.update({ where: { id: known.id }, data: { result, finishedAt: ctx.now } });
    await noteOnCard(ctx, card, { event: "intent_finished", payload: { key } });
    return toIntentView(intent);
  },
});

/** A fenced token counts as the worker's here, since the side effect is often a script that the agent starts. */
async function worksOn(ctx: Context, card: CardRow, expectedRunId?: number): Promise<boolean> {
  const ownRunId = ctx.actor.run?.id;
  if (ownRunId === card.currentRunId && (expectedRunId ?? ownRunId) === ownRunId) return true;
  return (await standingOn(ctx, card, expectedRunId)).isWorker;
}

function findIntent(ctx: Context, card: CardRow, key: string): Promise<Intent | null> {
  return ctx.db.intent.findUnique({ where: { cardId_key: { cardId: card.id, key } } });
}
