import { z } from "zod";
import { callOffLandings, cancelCard, hideCard, loadCard } from "@/lib/cards";
import { archiveBoard, restoreBoard } from "@/lib/cards/boards";
import { removeRepository } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import { affected, consent } from "@/lib/model/dependents";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { UNDER_WAY } from "@/lib/model/repositories";
import { requireConsent, type WriteContext, write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { isWithin } from "@/lib/platform/system/paths";

export const removeSample = write({
  summary: "Remove the sample board: its cards are cancelled and hidden, and its lanes go",
  route: "DELETE /sample",
  access: ["install"],
  guard: { field: "dependents" },
  input: z.strictObject(consent),
  output: z.object({ board: z.string().describe("Its slug"), ...affected }),
  async run(ctx, sent) {
    const found = await ctx.db.board.findFirst({ where: { sample: true } });
    if (!found || (found.archivedAt && (await ctx.db.lane.count({ where: { sample: true } })) === 0)) {
      throw new Refusal("not_found", "There is no sample board to remove.");
    }
    const board = found.slug;
    const dependents = await requireConsent(ctx, { kind: "sample", name: board }, sent);
    if (found.archivedAt) await restoreBoard.run(ctx, { board }, undefined);
    await clearSample(ctx, board);
    await archiveBoard.run(ctx, { board }, undefined);
    return { board, dependents };
  },
});

export async function clearSample(ctx: WriteContext, boardSlug: string): Promise<void> {
  await callOffLandings(ctx, UNDER_WAY, boardSlug);
  // Newest first, so that children go before their parents and are not flagged as orphans on the way.
  const cards = await ctx.db.card.findMany({
    where: { boardSlug, hiddenAt: null },
    select: { id: true },
    orderBy: { seq: "desc" },
  });
  for (const ref of cards) {
    const card = await loadCard(ctx, ref);
    if (card.status !== "archived") await cancelCard(ctx, card, "archive");
    await hideCard.run(ctx, ref, undefined);
  }
  for (const { name } of await ctx.db.lane.findMany({ where: { sample: true } })) await dropLane(ctx, name);
  await forgetRepositories(ctx);
}

/** One that an admin has named stays, and so does one that a card of another board still works in. */
async function forgetRepositories(ctx: WriteContext): Promise<void> {
  const places = await ctx.db.direct.all("Place", { host: LOCAL_HOST });
  const ours = places.filter(({ location }) => isWithin(ctx.app.home.path("sample"), location));
  const met = await ctx.db.direct.all("Repository", { name: ours.map(({ repoName }) => repoName), named: false });
  for (const { name } of met) {
    await Promise.resolve(removeRepository.run(ctx, { name }, undefined)).catch((error: unknown) => {
      if (!isRefusal(error, "conflict")) throw error;
    });
  }
}

/** Unlike `lanes.remove`, this does not wait for the workers that were just cancelled to be swept. */
async function dropLane(ctx: WriteContext, name: string): Promise<void> {
  const run = await ctx.db.run.findFirst({ where: { lane: name, releasedAt: null, endedAt: null } });
  if (run) {
    throw new Refusal(
      "conflict",
      `The sample lane "${name}" is working on the board "${run.boardSlug}". Drain the lane first.`,
    );
  }
  await ctx.db.lane.delete({ where: { name } });
  await appendEvent(ctx, { kind: "lane_removed", payload: { lane: name } });
}
