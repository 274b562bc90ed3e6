import { z } from "zod";
import { loadCard, loadFaces } from "@/lib/cards";
import { loadBoard } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { LINK_KINDS, type LinkKind } from "@/lib/model/statuses";
import { cardFace } from "@/lib/model/views/card";
import { type Context, read } from "@/lib/platform/context";

/** When not all fit, those that are stuck come first. */
const OPEN = ["blocked", "todo", "review", "running", "ready", "scheduled", "triage"];
const IS_OPEN = { status: { in: OPEN } };
/** A cancelled parent is not open, but holds its children back all the same. */
const HOLDS_BACK = { kind: "gates", parent: { completedAt: null, hiddenAt: null } };

export const boardGraph = read({
  summary: "Show a board's open cards with their links",
  route: "GET /boards/{board}/dependencies",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug,
    card: field.cardId.optional().describe("Start from this card: what holds it back, then what is near it"),
    limit: z.int().min(1).max(300).default(150),
  }),
  output: z.object({
    cards: z.array(cardFace),
    links: z.array(z.object({ parent: z.string(), child: z.string(), kind: z.enum(LINK_KINDS) })),
    omitted: z.int().describe("Open cards that did not fit"),
  }),
  async run(ctx, { board, card, limit }) {
    await loadBoard(ctx, board);
    const chosen = new Selection(ctx, limit);
    if (card) {
      await loadCard(ctx, { board, id: card });
      await chosen.addWithHolders([card]);
      await chosen.addNeighbours();
    }
    const { linked, loose } = await candidates(ctx, board, limit);
    // Half of the room is left for what holds them back.
    await chosen.addWithHolders(linked.slice(0, Math.ceil(chosen.room / 2)));
    await chosen.addWithHolders(linked);
    await chosen.addWithHolders(loose);

    const ids = [...chosen.ids];
    const cards = (await loadFaces(ctx, { where: { id: { in: ids } } })).sort((a, b) => a.seq - b.seq);
    const links = await ctx.db.link.findMany({ where: { childId: { in: ids } } });
    const open = await ctx.db.tally.aggregate({ where: { boardSlug: board, ...IS_OPEN }, _sum: { count: true } });
    return {
      cards,
      links: links
        .filter(({ parentId }) => chosen.ids.has(parentId))
        .map(({ parentId, childId, kind }) => ({ parent: parentId, child: childId, kind: kind as LinkKind })),
      omitted: (open._sum.count ?? 0) - cards.filter(({ status }) => OPEN.includes(status)).length,
    };
  },
});

/** The head of each column, read through its index. */
async function candidates({ db }: Context, board: string, take: number): Promise<Record<"linked" | "loose", string[]>> {
  const linked: string[] = [];
  const loose: string[] = [];
  for (const status of OPEN) {
    const cards = await db.card.findMany({
      where: { boardSlug: board, status },
      orderBy: [{ priority: "desc" }, { seq: "asc" }],
      select: { id: true },
      take,
    });
    if (cards.length === 0) continue;
    const ids = { in: cards.map(({ id }) => id) };
    const links = await db.link.findMany({ where: { OR: [{ childId: ids }, { parentId: ids }] }, take: 10 * take });
    const ends = new Set(links.flatMap(({ parentId, childId }) => [parentId, childId]));
    for (const id of ids.in) (ends.has(id) ? linked : loose).push(id);
  }
  return { linked, loose };
}

/** Cards, gathered along links until there is no more room. */
class Selection {
  readonly ids = new Set<string>();

  constructor(
    private readonly ctx: Context,
    private readonly limit: number,
  ) {}

  get room(): number {
    return this.limit - this.ids.size;
  }

  async addWithHolders(ids: string[]): Promise<string[]> {
    const added = this.add(ids);
    for (let frontier = added; frontier.length > 0 && this.room > 0; ) {
      const links = await this.ctx.db.link.findMany({ where: { childId: { in: frontier }, ...HOLDS_BACK } });
      frontier = this.add(links.map(({ parentId }) => parentId));
    }
    return added;
  }

  async addNeighbours(): Promise<void> {
    const { link } = this.ctx.db;
    for (let frontier = [...this.ids]; frontier.length > 0 && this.room > 0; ) {
      const below = await link.findMany({ where: { parentId: { in: frontier }, child: IS_OPEN }, take: this.limit });
      const above = await link.findMany({ where: { childId: { in: frontier }, parent: IS_OPEN }, take: this.limit });
      frontier = await this.addWithHolders([
        ...above.map(({ parentId }) => parentId),
        ...below.map(({ childId }) => childId),
      ]);
    }
  }

  private add(ids: string[]): string[] {
    const fresh = [...new Set(ids)].filter((id) => !this.ids.has(id)).slice(0, this.room);
    for (const id of fresh) this.ids.add(id);
    return fresh;
  }
}
