-- AlterTable
ALTER TABLE "Run" ADD COLUMN "grant" TEXT;
ALTER TABLE "Run" ADD COLUMN "subjectId" TEXT;

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "boardSlug" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "spec" TEXT NOT NULL,
    "timing" TEXT NOT NULL,
    "nextRunAt" DATETIME,
    "pausedReason" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "timesRun" INTEGER NOT NULL DEFAULT 0,
    "digest" TEXT,
    "blueprint" TEXT,
    "webhookSecret" TEXT,
    "createdBy" TEXT NOT NULL,
    "createdByKey" TEXT NOT NULL,
    "permissions" TEXT NOT NULL,
    "ownerName" TEXT,
    "ownerId" INTEGER,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Firing" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "jobId" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "dueAt" DATETIME,
    "requestKey" TEXT,
    "state" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "outcome" TEXT,
    "reason" TEXT,
    "runId" INTEGER,
    "cardId" TEXT,
    "expiresAt" DATETIME,
    "createdAt" DATETIME NOT NULL,
    "startedAt" DATETIME,
    "endedAt" DATETIME,
    "context" TEXT,
    "scriptOutput" TEXT,
    "output" TEXT,
    CONSTRAINT "Firing_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Ask" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "runId" INTEGER NOT NULL,
    "cardId" TEXT,
    "title" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "allowed" BOOLEAN,
    "decidedBy" TEXT,
    "decidedAt" DATETIME,
    "detail" TEXT NOT NULL
);
INSERT INTO "new_Ask" ("allowed", "cardId", "createdAt", "decidedAt", "decidedBy", "detail", "id", "runId", "title") SELECT "allowed", "cardId", "createdAt", "decidedAt", "decidedBy", "detail", "id", "runId", "title" FROM "Ask";
DROP TABLE "Ask";
ALTER TABLE "new_Ask" RENAME TO "Ask";
CREATE INDEX "Ask_cardId_idx" ON "Ask"("cardId");
CREATE INDEX "Ask_runId_idx" ON "Ask"("runId");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "Job_nextRunAt_idx" ON "Job"("nextRunAt");

-- CreateIndex
CREATE INDEX "Job_boardSlug_state_idx" ON "Job"("boardSlug", "state");

-- CreateIndex
CREATE INDEX "Firing_jobId_idx" ON "Firing"("jobId");

-- CreateIndex
CREATE INDEX "Firing_state_jobId_idx" ON "Firing"("state", "jobId");

-- CreateIndex
CREATE UNIQUE INDEX "Firing_jobId_dueAt_key" ON "Firing"("jobId", "dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "Firing_jobId_requestKey_key" ON "Firing"("jobId", "requestKey");
