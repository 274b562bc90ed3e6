import { noteOnCard } from "@/lib/cards";
import { openAttention, resolveAttention, unplacedKey } from "@/lib/cards/attention";
import { loadFleet } from "@/lib/fleet";
import { findUnplaced, type Unplaced } from "@/lib/fleet/hosts";
import { SYSTEM } from "@/lib/model/access";
import { type App, type Context, inReadTransaction, inWriteTransaction } from "@/lib/platform/context";
import { latestCursor } from "@/lib/platform/events";

const LOOK_SECONDS = 3;
/** The most cards that are put in the inbox at once. More follow as these are fixed. */
const MOST_CARDS = 200;

interface Changes {
  opens: Unplaced[];
  closes: { id: string; boardSlug: string }[];
}

/** Keeps the inbox in step with the ready cards that fit no host. That follows from the fleet, not from a card alone. */
export class UnplacedCards {
  private lookAt = 0;
  private cursor: number | undefined;

  constructor(private readonly app: App) {}

  async tick(): Promise<void> {
    const now = this.app.clock.now().getTime();
    if (now < this.lookAt) return;
    this.lookAt = now + LOOK_SECONDS * 1000;
    const scope = { app: this.app, actor: SYSTEM };
    const cursor = await inReadTransaction(scope, latestCursor);
    if (cursor === this.cursor) return;
    const due = await inReadTransaction(scope, findChanges);
    if (due.opens.length + due.closes.length > 0) {
      await inWriteTransaction(scope, async (ctx) => {
        const { opens, closes } = await findChanges(ctx);
        for (const card of closes) {
          await resolveAttention(ctx, unplacedKey(card.id));
          if (!opens.some((found) => found.card.id === card.id))
            await noteOnCard(ctx, card, { event: "no_host_cleared" });
        }
        for (const found of opens) {
          const { id: cardId, boardSlug, title } = found.card;
          const record = { kind: "unplaced", role: "orchestrator", detail: detailOf(found) } as const;
          await openAttention(ctx, unplacedKey(cardId), { ...record, title, boardSlug, cardId });
          const payload = { code: found.why.code, reason: found.why.reason };
          await noteOnCard(ctx, found.card, { event: "no_host", payload });
        }
      });
    }
    this.cursor = cursor;
  }
}

function detailOf({ why }: Unplaced): string {
  return `${why.reason}.\n\n${why.how}: \`${why.command}\``;
}

async function findChanges(ctx: Context): Promise<Changes> {
  const fleet = await loadFleet(ctx);
  const found = await findUnplaced(ctx, fleet, { boards: fleet.boards.map(({ slug }) => slug), take: MOST_CARDS });
  const records = await ctx.db.attention.findMany({
    where: { kind: "unplaced", resolvedAt: null },
    select: { cardId: true, boardSlug: true, detail: true },
  });
  const told = new Map(records.map(({ cardId, detail }) => [cardId ?? "", detail]));
  const wanted = new Map(found.map((one) => [one.card.id, detailOf(one)]));
  return {
    opens: found.filter(({ card }) => told.get(card.id) !== wanted.get(card.id)),
    closes: records.flatMap(({ cardId: id, boardSlug, detail }) =>
      id && boardSlug && detail !== wanted.get(id) ? { id, boardSlug } : [],
    ),
  };
}
