import { z } from "zod";
import { addComment, loadCard, loadFaces } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import { loadFleet } from "@/lib/fleet";
import * as field from "@/lib/model/fields";
import { formatAge, plural } from "@/lib/model/format";
import { addSeconds, DAY_SECONDS, epoch } from "@/lib/model/time";
import type { CardFace } from "@/lib/model/views/card";
import { explain } from "@/lib/model/why";
import { type WriteContext, write } from "@/lib/platform/context";
import { cardLine, inline, listing, reportView } from "./text";

const SHOWN = 50;
const LABEL = "stale-card sweep";
/** A card in todo waits for another, which is the one to name; a scheduled one was parked on purpose. */
const WATCHED = ["triage", "ready", "running", "blocked", "review"];

export const staleReport = write({
  summary: "Report the cards that have not moved for days",
  route: "POST /boards/{board}/reports/stale",
  access: ["comment"],
  input: z.strictObject({
    board: field.boardSlug,
    days: z.int().min(1).max(366).default(3),
    comment: z.boolean().default(false).describe("Also say so on each card that is listed, once until it moves"),
  }),
  output: reportView,
  async run(ctx, { board: boardSlug, days, comment }) {
    const board = await loadOpenBoard(ctx, boardSlug);
    const fleet = await loadFleet(ctx);
    const where = { boardSlug, statusSince: { lte: addSeconds(ctx.now, -days * DAY_SECONDS) } };
    const oldest = WATCHED.map((status) => ({
      where: { ...where, status },
      orderBy: { statusSince: "asc" as const },
      take: SHOWN,
    }));
    const cards = (await loadFaces(ctx, ...oldest)).sort((a, b) => a.status_since - b.status_since).slice(0, SHOWN);
    const total = await ctx.db.card.count({ where: { ...where, status: { in: WATCHED } } });
    const lines: string[] = [];
    for (const card of cards) {
      const { reason, who } = explain(card, fleet);
      const stay = `${card.status} for ${formatAge(epoch(ctx.now) - card.status_since)}`;
      lines.push(`${cardLine(card)}, ${stay}: ${inline(reason)}${who ? `. Waits for ${who}` : ""}`);
      if (comment) await nudge(ctx, card, `This card has been in ${stay}. Move it on, or archive it.`);
    }
    const heading = `${plural(total, "card")} on ${inline(board.name)} with no move for ${plural(days, "day")}`;
    return { text: listing(heading, lines, total) };
  },
});

async function nudge(ctx: WriteContext, { id }: CardFace, body: string): Promise<void> {
  const card = await loadCard(ctx, { id });
  const earlier = { cardId: id, authorLabel: LABEL, createdAt: { gt: card.statusSince } };
  if ((await ctx.db.comment.count({ where: earlier })) === 0) await addComment(ctx, card, { body, authorLabel: LABEL });
}
