import { BRIEF_COLUMNS, toCardBrief } from "@/lib/cards";
import type { CardBrief } from "@/lib/model/views/card";
import type { Context } from "@/lib/platform/context";
import { openFinder } from "./finder";
import { answers, distinctWords, tokensOf, type Word } from "./words";

const MOST_TERMS = 12;
const CANDIDATES_PER_TERM = 40;
const FILLER = new Set(
  "the and for with from that this into our are was not can please when what how need needs new all".split(" "),
);

/** The cards on a board whose titles share the most, and the rarest, words with `title`. None is archived. */
export async function similarCards(
  ctx: Context,
  { board, title, limit = 5 }: { board: string; title: string; limit?: number },
): Promise<CardBrief[]> {
  const find = await openFinder(ctx, board);
  const candidatesFor = (terms: Word[]): Promise<number[]> =>
    find({ part: "titles", terms, stages: ["open", "done"], limit: CANDIDATES_PER_TERM });
  const terms = distinctWords(title).flatMap(tellingParts).slice(0, MOST_TERMS);
  const candidates = new Set(await candidatesFor(terms));
  const weights = new Map<Word, number>();
  for (const term of terms) {
    const seqs = await candidatesFor([term]);
    weights.set(term, 1 + 1 / (1 + seqs.length));
    for (const seq of seqs) candidates.add(seq);
  }
  const cards = await ctx.db.card.findMany({
    where: { seq: { in: [...candidates] } },
    select: { ...BRIEF_COLUMNS, seq: true },
  });
  const scored = cards.map((card) => {
    const words = distinctWords(card.title);
    const shared = terms.filter((term) => words.some((word) => answers(word, term)));
    return { card, score: shared.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0) };
  });
  scored.sort((a, b) => b.score - a.score || b.card.seq - a.card.seq);
  return scored.slice(0, limit).map(({ card }) => toCardBrief(card));
}

/** Unspaced text has no words to compare, so its pairs of characters stand for them. */
function tellingParts(word: Word): Word[] {
  if (!word.unspaced) return word.folded.length < 3 || FILLER.has(word.folded) ? [] : [word];
  return tokensOf(word)
    .slice(0, -1)
    .map((folded) => ({ ...word, folded }));
}
