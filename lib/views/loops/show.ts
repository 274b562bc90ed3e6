import { z } from "zod";
import { loadChat } from "@/lib/automation/conversations";
import { loadJob } from "@/lib/automation/jobs";
import { loadCard } from "@/lib/cards";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { manifestView } from "@/lib/model/views/manifest";
import { read } from "@/lib/platform/context";
import { cardManifest } from "./card";
import { conversationManifests } from "./conversation";
import { jobManifest } from "./job";
import { loadScene } from "./scene";

export const showManifest = read({
  summary: "Show the manifest of a card or a job, or of each loop in a conversation",
  route: "GET /loops/{id}",
  access: ["read"],
  input: z.strictObject({
    id: z.string().trim().min(1).max(200).describe("A card's or a conversation's id, or a job's id or whole name"),
  }),
  output: z.array(manifestView),
  async run(ctx, { id }) {
    const scene = await loadScene(ctx);
    const card = await orNull(loadCard(ctx, { id }));
    if (card) return [await cardManifest(scene, card)];
    // Jobs and conversations belong to no tenant.
    if (ctx.actor.tenant === undefined) {
      const conversation = await orNull(loadChat(ctx, id));
      if (conversation) return conversationManifests(scene, conversation);
      const job = await orNull(loadJob(ctx, id));
      if (job) return [await jobManifest(scene, job)];
    }
    throw new Refusal("not_found", `There is no card, job or conversation "${id}".`);
  },
});

function orNull<Row>(loading: Promise<Row>): Promise<Row | null> {
  return loading.catch((error) => {
    if (isRefusal(error, "not_found")) return null;
    throw error;
  });
}
