-- CreateTable
CREATE TABLE "AttentionTally" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "boardSlug" TEXT,
    "kind" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "personId" INTEGER,
    "count" INTEGER NOT NULL
);

INSERT INTO "AttentionTally" ("key", "boardSlug", "kind", "role", "personId", "count")
SELECT json_array("boardSlug", "kind", "role", "personId"), "boardSlug", "kind", "role", "personId", count(*)
FROM "Attention" WHERE "resolvedAt" IS NULL GROUP BY 1;
