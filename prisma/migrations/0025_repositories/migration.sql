-- AlterTable
ALTER TABLE "Board" ADD COLUMN "defaultRepo" TEXT;

-- AlterTable
ALTER TABLE "Card" ADD COLUMN "landing" TEXT;
ALTER TABLE "Card" ADD COLUMN "repoName" TEXT;
ALTER TABLE "Card" ADD COLUMN "revertsId" TEXT;
ALTER TABLE "Card" ADD COLUMN "targetBranch" TEXT;

-- AlterTable
ALTER TABLE "Form" ADD COLUMN "repo" TEXT;

-- CreateTable
CREATE TABLE "Repository" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "key" TEXT NOT NULL,
    "named" BOOLEAN NOT NULL,
    "branch" TEXT,
    "homeHost" TEXT NOT NULL,
    "rootCommit" TEXT,
    "remote" TEXT,
    "setup" TEXT,
    "copy" TEXT,
    "gates" TEXT,
    "land" TEXT,
    "forge" TEXT,
    "forgeUrl" TEXT,
    "tokenVariable" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Place" (
    "repoName" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "location" TEXT NOT NULL,
    "gitDir" TEXT,
    "remote" TEXT,
    "problem" TEXT,
    "checkedAt" DATETIME,

    PRIMARY KEY ("repoName", "host")
);

-- CreateTable
CREATE TABLE "Landing" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "handoffId" INTEGER NOT NULL,
    "repoName" TEXT NOT NULL,
    "branch" TEXT,
    "commit" TEXT NOT NULL,
    "method" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "approves" BOOLEAN NOT NULL,
    "requestedBy" TEXT NOT NULL,
    "requestedByKey" TEXT NOT NULL,
    "runId" INTEGER,
    "onto" TEXT,
    "result" TEXT,
    "tip" TEXT,
    "pushed" TEXT,
    "checks" TEXT,
    "conflicts" TEXT,
    "detail" TEXT,
    "createdAt" DATETIME NOT NULL,
    "endedAt" DATETIME
);

-- CreateTable
CREATE TABLE "PullRequest" (
    "cardId" TEXT NOT NULL PRIMARY KEY,
    "repoName" TEXT NOT NULL,
    "number" INTEGER,
    "url" TEXT,
    "state" TEXT NOT NULL,
    "seen" TEXT,
    "dueAt" DATETIME,
    "activeAt" DATETIME,
    "failures" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "Parcel" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Chore" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "host" TEXT NOT NULL,
    "askedBy" TEXT,
    "request" TEXT NOT NULL,
    "answer" TEXT,
    "createdAt" DATETIME NOT NULL,
    "doneAt" DATETIME
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Gate" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "description" TEXT NOT NULL DEFAULT '',
    "command" TEXT NOT NULL,
    "timeoutSeconds" INTEGER NOT NULL,
    "files" TEXT NOT NULL,
    "probe" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL
);
INSERT INTO "new_Gate" ("command", "createdAt", "description", "files", "name", "timeoutSeconds") SELECT "command", "createdAt", "description", "files", "name", "timeoutSeconds" FROM "Gate";
DROP TABLE "Gate";
ALTER TABLE "new_Gate" RENAME TO "Gate";
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE UNIQUE INDEX "Repository_key_key" ON "Repository"("key");

-- CreateIndex
CREATE INDEX "Landing_cardId_idx" ON "Landing"("cardId");

-- CreateIndex
CREATE INDEX "Landing_status_idx" ON "Landing"("status");

-- CreateIndex
CREATE INDEX "PullRequest_dueAt_idx" ON "PullRequest"("dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "Parcel_cardId_commit_key" ON "Parcel"("cardId", "commit");

-- CreateIndex
CREATE INDEX "Chore_host_doneAt_idx" ON "Chore"("host", "doneAt");

-- CreateIndex
CREATE INDEX "Card_landing_idx" ON "Card"("landing");

-- Until now an approval merged by itself, and only its event says so. No repository is known yet, so a path stands for it.
INSERT INTO "Landing" ("cardId", "handoffId", "repoName", "branch", "commit", "method", "status", "approves",
    "requestedBy", "requestedByKey", "onto", "result", "tip", "createdAt", "endedAt")
SELECT c."id", h."id", c."repoPath", e."payload" ->> '$.merged.branch', h."changes" ->> '$.commit', 'merge', 'landed', true,
    e."actor", '', h."changes" ->> '$.base', h."changes" ->> '$.commit', e."payload" ->> '$.merged.commit', e."createdAt", e."createdAt"
FROM "Card" c
JOIN "Handoff" h ON h."id" = c."handoffId"
JOIN "Event" e ON e."id" = (SELECT max("id") FROM "Event" WHERE "cardId" = c."id" AND "status" = 'done')
WHERE c."repoPath" IS NOT NULL AND c."completedAt" IS NOT NULL
    AND CASE WHEN json_valid(e."payload") AND json_valid(h."changes")
        THEN e."payload" ->> '$.merged.commit' IS NOT NULL AND h."changes" ->> '$.commit' IS NOT NULL END
ORDER BY e."id";

UPDATE "Card" SET "landing" = 'landed', "targetBranch" = (SELECT "branch" FROM "Landing" WHERE "cardId" = "Card"."id")
WHERE "id" IN (SELECT "cardId" FROM "Landing");

UPDATE "Card" SET "landing" = 'unlanded'
WHERE "status" = 'done' AND "landing" IS NULL AND "repoPath" IS NOT NULL
    AND (SELECT CASE WHEN json_valid("changes") THEN "changes" ->> '$.file_count' END FROM "Handoff" WHERE "id" = "Card"."handoffId") > 0;
