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
