import { loadBoard } from "@/lib/cards/boards";
import type { Context } from "@/lib/platform/context";
import { type IndexQuery, matchIndex } from "@/lib/platform/db";
import { headingOf, loadDocuments, type Stage, tag, tagsOf, wholeOf } from "./documents";
import { answers, distinctWords, phraseOf, type Word } from "./words";

/** Up to this many changed cards are read directly, so that a change is found before the indexer has seen it. */
export const UNINDEXED_CARDS = 200;

interface Wanted extends Omit<IndexQuery, "groups"> {
  terms: Word[];
  stages?: Stage[];
}

/** Gives the `seq` of the cards that hold every term, newest first. */
export type Finder = (wanted: Wanted) => Promise<number[]>;

/** Finds only what the actor sees: on one board, or on all of theirs. */
export async function openFinder(ctx: Context, board?: string): Promise<Finder> {
  if (board !== undefined) await loadBoard(ctx, board);
  const boards = board === undefined ? ctx.actor.boards : [board];
  const scope: string[][] = [];
  if (boards !== null) scope.push(boards.map((slug) => tag("board", slug)));
  if (ctx.actor.tenant !== undefined) scope.push([tag("tenant", ctx.actor.tenant)]);

  const queued = await ctx.db.searchQueue.findMany({ orderBy: { seq: "desc" }, take: UNINDEXED_CARDS });
  const seqs = queued.map(({ seq }) => seq);
  const unindexed = (await loadDocuments(ctx.db, seqs)).map((document) => ({
    seq: document.seq,
    tags: tagsOf(document),
    heading: distinctWords(headingOf(document)),
    whole: once(() => distinctWords(wholeOf(document))),
  }));

  return async ({ terms, stages, ...query }) => {
    if (terms.length === 0 || boards?.length === 0) return [];
    const tags = stages ? [...scope, stages.map((stage) => tag("stage", stage))] : scope;
    const holdsAll = (words: Word[]): boolean => terms.every((term) => words.some((word) => answers(word, term)));
    const fresh = unindexed
      .filter((card) => card.seq < (query.before ?? Number.POSITIVE_INFINITY))
      .filter((card) => tags.every((anyOf) => anyOf.some((one) => card.tags.includes(one))))
      .filter((card) =>
        holdsAll(card.heading) ? query.part !== "rest" : query.part !== "titles" && holdsAll(card.whole()),
      );
    const groups = [
      ...terms.map((term) => [phraseOf(term)]),
      ...tags.map((anyOf) => anyOf.map((one) => ({ tokens: [one] }))),
    ];
    const indexed = await matchIndex(ctx.db, { ...query, groups });
    return [...fresh.map(({ seq }) => seq), ...indexed].sort((a, b) => b - a).slice(0, query.limit);
  };
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
