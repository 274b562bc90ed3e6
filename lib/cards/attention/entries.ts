import type { Context } from "@/lib/platform/context";
import type { Attention, Prisma } from "@/lib/platform/db";

/** When a card has several records, the one whose kind comes first here leads the card's entry in the inbox. */
const MOST_PRESSING = ["permission", "breaker", "question", "review", "alert", "proposal"];
const LEAST_PRESSING = ["mention", "watched"];

/** The kinds that can stand beside the one record that follows from a card's status. */
const EXTRA_KINDS = ["permission", "alert", "unplaced", "proposal", "mention", "watched"];

/** SQLite takes only so many values in one statement. */
const KEYS_A_QUERY = 500;

function rank({ kind }: Attention): number {
  const pressing = MOST_PRESSING.indexOf(kind);
  return pressing >= 0 ? pressing : MOST_PRESSING.length + 1 + LEAST_PRESSING.indexOf(kind);
}

/**
 * For each card with several records, those that fold into its most pressing one, by that one's id.
 * It starts from the few extra records, so a long review queue is never read.
 */
export async function foldedRecords(
  ctx: Context,
  where: Prisma.AttentionWhereInput,
): Promise<Map<number, Attention[]>> {
  const extras = await ctx.db.attention.findMany({ where: { ...where, kind: { in: EXTRA_KINDS } } });
  const byCard = new Map<string, Attention[]>();
  for (const record of extras) {
    if (record.cardId !== null) byCard.set(record.cardId, [...(byCard.get(record.cardId) ?? []), record]);
  }
  const cardIds = [...byCard.keys()];
  for (let start = 0; start < cardIds.length; start += KEYS_A_QUERY) {
    const openKey = { in: cardIds.slice(start, start + KEYS_A_QUERY) };
    for (const record of await ctx.db.attention.findMany({ where: { openKey, AND: where.AND } })) {
      // The alert of a failed landing follows from its card, and so is among the extras already.
      if (!EXTRA_KINDS.includes(record.kind)) byCard.get(record.cardId ?? "")?.push(record);
    }
  }
  const folded = new Map<number, Attention[]>();
  for (const records of byCard.values()) {
    const [leader, ...rest] = records.sort((a, b) => rank(a) - rank(b) || a.id - b.id);
    if (leader && rest.length > 0) folded.set(leader.id, rest);
  }
  return folded;
}
