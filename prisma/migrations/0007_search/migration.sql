-- CreateTable
CREATE TABLE "SearchQueue" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT
);

-- Each row's rowid is a card's seq. lib/search makes the tokens, so the tokenizer only has to split at spaces.
CREATE VIRTUAL TABLE "SearchTitles" USING fts5(tokens, tokenize = 'ascii', prefix = '1 2 3 4 5', columnsize = 0);
CREATE VIRTUAL TABLE "SearchText" USING fts5(tokens, tokenize = 'ascii', prefix = '1 2 3 4 5', columnsize = 0);

INSERT INTO "SearchQueue" ("seq") SELECT "seq" FROM "Card";
