import { z } from "zod";
import { toChat } from "@/lib/automation/conversations";
import type { CardRow } from "@/lib/cards";
import { openBoardSlugs } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { FLAG_KINDS } from "@/lib/model/manifest";
import { STATUSES } from "@/lib/model/statuses";
import { type LoopSummary, loopSummary, type ManifestView } from "@/lib/model/views/manifest";
import { read } from "@/lib/platform/context";
import { cardManifest } from "./card";
import { conversationManifests } from "./conversation";
import { jobManifest } from "./job";
import { loadScene } from "./scene";

const OPEN = STATUSES.filter((status) => status !== "done" && status !== "archived");

export const listLoops = read({
  summary: "List jobs, open goal-mode cards, and conversations' goals, heartbeats and loops, flagged ones first",
  route: "GET /loops",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional().describe("Omitted, every board"),
    limit: z.int().min(1).max(500).default(100).describe("The most jobs, cards and conversations to read, of each"),
  }),
  output: z.object({ loops: z.array(loopSummary), truncated: z.boolean().describe("Only the newest were read") }),
  async run(ctx, { board, limit }) {
    const scene = await loadScene(ctx);
    const boardSlug = { in: await openBoardSlugs(ctx, board) };
    const take = limit + 1;
    const jobs = await ctx.db.job.findMany({
      where: { boardSlug, state: { in: ["pending", "scheduled", "paused"] } },
      orderBy: { createdAt: "desc" },
      take,
    });
    const conversations = await ctx.db.conversation.findMany({
      where: { boardSlug, archivedAt: null, hasLiveLoop: true },
      orderBy: { updatedAt: "desc" },
      take,
    });
    const cards = await ctx.db.card.findMany({
      where: { goalMode: true, boardSlug, status: { in: OPEN }, reference: false },
      omit: { body: true, result: true },
      orderBy: { createdAt: "desc" },
      take,
    });

    const manifests: ManifestView[] = [];
    for (const job of jobs.slice(0, limit)) manifests.push(await jobManifest(scene, job));
    for (const row of conversations.slice(0, limit))
      manifests.push(...(await conversationManifests(scene, toChat(row))));
    for (const card of cards.slice(0, limit)) manifests.push(await cardManifest(scene, card as CardRow));
    const live = manifests.filter(({ state }) => state !== "done");
    return {
      loops: live.sort((a, b) => rank(a) - rank(b)).map(summarise),
      truncated: [jobs, conversations, cards].some((rows) => rows.length > limit),
    };
  },
});

function rank({ flags: [gravest] }: ManifestView): number {
  return gravest ? FLAG_KINDS.indexOf(gravest.kind) : FLAG_KINDS.length;
}

function summarise({ fields, ...heading }: ManifestView): LoopSummary {
  // A card's first line is the same for all; its last says what sets it apart, as it says why a loop is held.
  const trigger = heading.mechanism === "card" || heading.state === "held" ? fields.trigger.at(-1) : fields.trigger[0];
  return { ...heading, trigger: trigger?.value ?? null, maker: fields.maker[0]?.value ?? null };
}
