-- CreateTable
CREATE TABLE "ImportedCard" (
    "boardSlug" TEXT NOT NULL,
    "sourceId" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "rows" TEXT NOT NULL,

    PRIMARY KEY ("boardSlug", "sourceId")
);

-- CreateTable
CREATE TABLE "ImportedItem" (
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    PRIMARY KEY ("kind", "key")
);
