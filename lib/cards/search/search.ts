import { z } from "zod";
import { seesCard } from "@/lib/cards";
import * as field from "@/lib/model/fields";
import { QUERY_CHARACTERS, type SearchHit, searchHit } from "@/lib/model/views/search";
import { type App, type Context, inReadTransaction, task } from "@/lib/platform/context";
import { type Document, loadDocuments } from "./documents";
import { openFinder, UNINDEXED_CARDS } from "./finder";
import { indexBatch } from "./indexing";
import { mark, snippetOf } from "./snippet";
import { answers, distinctWords, type Word } from "./words";

/** With no server up, nothing else updates the index, so a search indexes up to this many batches itself. */
const CATCH_UP_BATCHES = 25;

const input = z.strictObject({
  query: z
    .string()
    .trim()
    .min(1, "must not be empty")
    .max(QUERY_CHARACTERS, `is over the limit of ${QUERY_CHARACTERS} characters`)
    .describe("Plain words, or a card's id. A card must hold them all; the start of a word is enough"),
  board: field.boardSlug.optional().describe("Omit it for every board that the caller sees"),
  limit: z.int().min(1).max(100).default(20),
  after: z
    .string()
    .regex(/^(titles|rest)-\d{1,15}$/, "must be the `next` of the page before")
    .optional()
    .describe("The `next` of the page before"),
});

const output = z.object({
  hits: z.array(searchHit).describe("Matches in the title first; within each kind, the newest card first"),
  next: z.string().nullable(),
  indexing: z.boolean().describe("Many cards have just arrived, and some cannot be found yet"),
});

export const searchCards = task({
  summary: "Search cards, comments and hand-offs",
  route: "GET /search",
  access: ["read"],
  input,
  output,
  async run(scope, request) {
    const indexing = await catchUp(scope.app);
    return { ...(await inReadTransaction(scope, (ctx) => findPage(ctx, request))), indexing };
  },
});

/** True if the index is still behind. */
async function catchUp(app: App): Promise<boolean> {
  const { database } = app;
  for (let batches = 0; await database.read((db) => db.searchQueue.findFirst({ skip: UNINDEXED_CARDS })); batches++) {
    if (batches === CATCH_UP_BATCHES) return true;
    await indexBatch(app);
  }
  return false;
}

async function findPage(
  ctx: Context,
  { query, board, limit, after }: z.output<typeof input>,
): Promise<Omit<z.output<typeof output>, "indexing">> {
  const find = await openFinder(ctx, board);
  const terms = distinctWords(query);
  const [from = "titles", seq] = after?.split("-") ?? [];
  const found: { part: string; seq: number }[] = [];
  for (const part of from === "titles" ? (["titles", "rest"] as const) : (["rest"] as const)) {
    if (found.length > limit) break;
    const before = part === from && seq ? Number(seq) : undefined;
    const seqs = await find({ part, terms, before, limit: limit + 1 - found.length });
    found.push(...seqs.map((seq) => ({ part, seq })));
  }
  const seqs = found.slice(0, limit).map(({ seq }) => seq);
  const documents = (await loadDocuments(ctx.db, seqs)).filter((document) => seesCard(ctx.actor, document));
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    hits: documents.sort((a, b) => seqs.indexOf(a.seq) - seqs.indexOf(b.seq)).map((found) => toHit(found, terms)),
    next: last ? `${last.part}-${last.seq}` : null,
  };
}

function toHit({ id, boardSlug, title, status, assignee, passages }: Document, terms: Word[]): SearchHit {
  const titleWords = distinctWords(title);
  // The snippet is to show what the title does not.
  const elsewhere = terms.filter((term) => !titleWords.some((word) => answers(word, term)));
  const snippet = snippetOf(passages, elsewhere.length > 0 ? elsewhere : terms);
  return { id, board: boardSlug, title, title_parts: mark(title, terms), status, assignee, snippet };
}
