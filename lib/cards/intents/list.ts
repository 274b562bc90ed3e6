import { z } from "zod";
import { loadCard } from "@/lib/cards";
import * as field from "@/lib/model/fields";
import { type Context, read } from "@/lib/platform/context";
import { type IntentView, intentView, toIntentView } from "./view";

export const listIntents = read({
  summary: "List the side effects that a card's workers have recorded",
  route: "GET /boards/{board}/cards/{id}/intents",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: z.array(intentView),
  run: async (ctx, ref) => loadIntents(ctx, (await loadCard(ctx, ref)).id),
});

/** Those with an unknown outcome come first, then the latest to finish. */
export async function loadIntents(ctx: Context, cardId: string, take?: number): Promise<IntentView[]> {
  const intents = await ctx.db.intent.findMany({
    where: { cardId },
    orderBy: [{ finishedAt: { sort: "desc", nulls: "first" } }, { id: "desc" }],
    take,
  });
  return intents.map(toIntentView);
}
