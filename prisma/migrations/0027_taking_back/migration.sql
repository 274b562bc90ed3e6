ALTER TABLE "Attachment" ADD COLUMN "erasedAt" DATETIME;

ALTER TABLE "Comment" ADD COLUMN "version" INTEGER NOT NULL DEFAULT 1;
ALTER TABLE "Comment" ADD COLUMN "editedAt" DATETIME;
ALTER TABLE "Comment" ADD COLUMN "deletedAt" DATETIME;

-- The index still holds the words that amendments replaced.
INSERT OR IGNORE INTO "SearchQueue" ("seq")
SELECT "seq" FROM "Card" WHERE "id" IN (SELECT "cardId" FROM "Handoff" WHERE "kind" = 'amendment');
