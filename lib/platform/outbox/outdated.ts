import { clip, firstLine } from "@/lib/model/format";
import { cardPath } from "@/lib/model/paths";
import { HIDDEN_TITLE } from "@/lib/model/versions";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { DETAIL_CHARACTERS } from "./subscribers";

/** How subscribers.ts words the title of a notice about a card. */
const ABOUT_CARD = /^([^:]*: )?.* \((t_[0-9a-f]+)\)$/s;

interface Titled {
  title: string;
  cardId: string | null;
  detail?: string | null;
}

/** Notices and inbox entries outlast an edit, so they are listed under the title that their card has now. */
export async function underPresentTitles<Row extends Titled>(ctx: Context, rows: Row[]): Promise<Row[]> {
  const cardOf = ({ cardId, title }: Titled): string | undefined => cardId ?? ABOUT_CARD.exec(title)?.[2];
  const ids = [...new Set(rows.flatMap((row) => cardOf(row) ?? []))];
  const cards = ids.length === 0 ? [] : await ctx.db.direct.all("Card", { id: ids }, ["id", "title", "hiddenAt"]);
  return rows.map((row) => {
    const card = cards.find(({ id }) => id === cardOf(row));
    if (!card || row.title === card.title) return card?.hiddenAt ? { ...row, title: HIDDEN_TITLE, detail: null } : row;
    if (card.hiddenAt)
      return { ...row, title: retitled(row.title, card.id, HIDDEN_TITLE) ?? HIDDEN_TITLE, detail: null };
    return { ...row, title: retitled(row.title, card.id, card.title) ?? row.title };
  });
}

function retitled(notice: string, cardId: string, title: string): string | null {
  const [, headline = "", id] = ABOUT_CARD.exec(notice) ?? [];
  return id === cardId ? `${headline}${firstLine(title)} (${id})` : null;
}

const UNSENT = { in: ["pending", "failed"] };

/** A notice that has not left yet goes under the card's new title. */
export async function retitleNotices(ctx: WriteContext, card: Pick<Card, "id" | "title">): Promise<void> {
  const unsent = await ctx.db.delivery.findMany({ where: { state: UNSENT, cardId: card.id }, omit: { text: true } });
  for (const { id, title } of unsent) {
    await ctx.db.direct.update("Delivery", { id }, { title: retitled(title, card.id, card.title) ?? title });
  }
}

/** Puts a new text in place of an old one, in the card's notices that have not left and in those in an inbox. */
export async function rewordNotices(
  ctx: WriteContext,
  { id, boardSlug }: Pick<Card, "id" | "boardSlug">,
  before: string,
  after: string,
): Promise<void> {
  const old = { in: [before, clip(ctx.app.redactor.text(before), DETAIL_CHARACTERS)] };
  const text = clip(ctx.app.redactor.text(after), DETAIL_CHARACTERS);
  await ctx.db.delivery.updateMany({ where: { state: UNSENT, cardId: id, text: old }, data: { text } });
  const inInbox = { kind: "notice", resolvedAt: null, link: cardPath({ board: boardSlug, id }), detail: old };
  await ctx.db.attention.updateMany({ where: inInbox, data: { detail: text } });
}
