import type { App } from "@/lib/platform/context";
import { nextToIndex, storeIndexEntries } from "@/lib/platform/db";
import { type Document, headingOf, loadDocuments, tagsOf, wholeOf } from "./documents";
import { distinctWords, tokensOf } from "./words";

/** Indexes one batch of the cards that have changed. False if there was none. */
export async function indexBatch({ database }: App): Promise<boolean> {
  if (!(await database.read((db) => db.searchQueue.findFirst()))) return false;
  await database.write(async (db) => {
    const seqs = await nextToIndex(db);
    const documents = new Map((await loadDocuments(db, seqs)).map((document) => [document.seq, document]));
    const entries = seqs.map((seq) => {
      const document = documents.get(seq);
      return { seq, tokens: document && indexTokens(document) };
    });
    await storeIndexEntries(db, entries);
  });
  return true;
}

export function indexTokens(document: Document): { title: string; all: string } {
  return { title: tokens(document, headingOf), all: tokens(document, wholeOf) };
}

function tokens(document: Document, textOf: (document: Document) => string): string {
  return [...tagsOf(document), ...distinctWords(textOf(document)).flatMap(tokensOf)].join(" ");
}
