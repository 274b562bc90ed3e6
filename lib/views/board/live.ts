import { z } from "zod";
import { loadFaces, VITAL_COLUMNS, withVitals } from "@/lib/cards";
import { countByStatus } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { cardFace } from "@/lib/model/views/card";
import { statusCounts } from "@/lib/model/views/fleet";
import { eventView } from "@/lib/model/views/history";
import { boardScope, read } from "@/lib/platform/context";
import { readEvents } from "@/lib/platform/events";

const MAX_CHILD_FACES = 500;

export const liveChanges = read({
  summary: "Show what has changed since a cursor: the events, the cards as they are now, and the counts",
  route: "GET /changes",
  access: ["read"],
  input: z.strictObject({ cursor: z.int().min(0), board: field.boardSlug.optional() }),
  output: z.object({
    cursor: z.int(),
    more: z.boolean(),
    events: z.array(eventView),
    cards: z.array(cardFace),
    counts: z.record(z.string(), statusCounts).describe("By board"),
  }),
  async run(ctx, { cursor, board }) {
    const page = await readEvents(ctx, cursor, board);
    const ids = [...new Set(page.events.flatMap((event) => event.task_id ?? []))];
    if (ids.length === 0) return { ...page, cards: [], counts: {} };
    // A waiting child's face names its parent's status, so it changes with the parent.
    const moved = page.events.flatMap((event) => (event.status && event.task_id) || []);
    const links = await ctx.db.link.findMany({
      where: { parentId: { in: [...new Set(moved)] }, kind: "gates", child: { status: { in: ["todo", "review"] } } },
      select: { childId: true },
      take: MAX_CHILD_FACES,
    });
    const cards = await loadFaces(ctx, {
      where: { id: { in: [...new Set([...ids, ...links.map((link) => link.childId)])] } },
    });
    const boards = [...new Set(cards.map((card) => card.board))];
    const tallies = await ctx.db.tally.findMany({ where: { boardSlug: { in: boards } } });
    const counts = boards.map(
      (slug) => [slug, countByStatus(tallies.filter((tally) => tally.boardSlug === slug))] as const,
    );
    return { ...page, cards, counts: Object.fromEntries(counts) };
  },
});

export const liveActivity = read({
  summary: "Show what each live run last said, and how long its log is",
  route: "GET /activity",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug.optional() }),
  output: z.array(
    z.object({
      run_id: z.int(),
      task_id: z.string().nullable(),
      board: z.string(),
      line: z.string().nullable(),
      log_size: z.int(),
      silent_since: z.int().optional().describe("Only while its worker is unusually silent"),
    }),
  ),
  async run(ctx, { board }) {
    const runs = await ctx.db.run.findMany({
      where: { releasedAt: null, ...boardScope(ctx.actor, board) },
      select: VITAL_COLUMNS,
    });
    return (await withVitals(ctx, runs)).map((run) => ({
      run_id: run.id,
      task_id: run.cardId,
      board: run.boardSlug,
      line: run.line,
      log_size: run.logSize,
      silent_since: run.silentSince,
    }));
  },
});
