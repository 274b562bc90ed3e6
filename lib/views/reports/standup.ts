import { z } from "zod";
import { loadFaces, makersOf } from "@/lib/cards";
import { loadBoard } from "@/lib/cards/boards";
import { loadFleet } from "@/lib/fleet";
import * as field from "@/lib/model/fields";
import { formatAge } from "@/lib/model/format";
import { DAY_SECONDS, epoch } from "@/lib/model/time";
import { explain } from "@/lib/model/why";
import { type Context, read } from "@/lib/platform/context";
import { cardLine, inline, listing, paragraphs, reportView } from "./text";

const SHOWN = 10;
const LISTED = { running: "Running", review: "In review", blocked: "Blocked" };
const COUNTED = ["ready", "todo", "scheduled", "triage"];

export const standupReport = read({
  summary: "Report what a board has finished, what is running, and what waits",
  route: "GET /boards/{board}/reports/standup",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug,
    since: z
      .int()
      .min(0)
      .max(2 ** 36)
      .optional()
      .describe("The `until` of the last stand-up; a day ago by default"),
  }),
  output: reportView.extend({ until: z.int() }),
  async run(ctx, { board: boardSlug, since }) {
    const board = await loadBoard(ctx, boardSlug);
    const until = epoch(ctx.now);
    const fleet = await loadFleet(ctx);
    const tallies = await ctx.db.tally.findMany({ where: { boardSlug } });
    const count = (status: string): number =>
      tallies.reduce((sum, one) => sum + (one.status === status ? one.count : 0), 0);

    const parts = [await finished(ctx, boardSlug, since ?? until - DAY_SECONDS)];
    for (const [status, heading] of Object.entries(LISTED)) {
      const cards = await loadFaces(ctx, {
        where: { boardSlug, status },
        orderBy: { statusSince: "asc" },
        take: SHOWN,
      });
      const lines = cards.map(
        (card) => `${cardLine(card)}, ${formatAge(until - card.status_since)}: ${inline(explain(card, fleet).reason)}`,
      );
      parts.push(listing(`${heading}: ${count(status)}`, lines, count(status)));
    }
    // Reference cards lie in todo, and are no work.
    const references = await ctx.db.card.count({ where: { boardSlug, status: "todo", reference: true } });
    const queued = COUNTED.map((status) => ({ status, cards: count(status) - (status === "todo" ? references : 0) }))
      .filter(({ cards }) => cards > 0)
      .map(({ status, cards }) => `${cards} ${status}`);
    const body = paragraphs(...parts, queued.length > 0 ? `Not started: ${queued.join(", ")}` : "");
    return {
      until,
      text: paragraphs(`Stand-up for ${inline(board.name)}`, body || "Nothing was finished, and nothing is open."),
    };
  },
});

async function finished(ctx: Context, boardSlug: string, since: number): Promise<string> {
  const gte = new Date(since * 1000);
  // The index is on statusSince, which is never earlier than completedAt.
  const where = {
    boardSlug,
    status: { in: ["done", "archived"] },
    statusSince: { gte },
    completedAt: { gte },
    hiddenAt: null,
  };
  const total = await ctx.db.card.count({ where });
  const cards = await loadFaces(ctx, { where, orderBy: { statusSince: "desc" }, take: SHOWN });
  const makers = await makersOf(
    ctx,
    cards.map(({ id }) => id),
  );
  const lines = cards.map((card) => cardLine({ ...card, assignee: makers.get(card.id) ?? null }));
  return listing(`Finished in the last ${formatAge(epoch(ctx.now) - since)}: ${total}`, lines, total);
}
