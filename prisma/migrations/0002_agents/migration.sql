-- AlterTable
ALTER TABLE "Comment" ADD COLUMN "readAt" DATETIME;
ALTER TABLE "Comment" ADD COLUMN "readByRunId" INTEGER;

-- AlterTable
ALTER TABLE "Credential" ADD COLUMN "tenant" TEXT;

-- AlterTable
ALTER TABLE "Handoff" ADD COLUMN "changes" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN "cachedTokens" INTEGER;
ALTER TABLE "Run" ADD COLUMN "checkpointAt" DATETIME;
ALTER TABLE "Run" ADD COLUMN "costUsd" REAL;
ALTER TABLE "Run" ADD COLUMN "inputTokens" INTEGER;
ALTER TABLE "Run" ADD COLUMN "model" TEXT;
ALTER TABLE "Run" ADD COLUMN "outputTokens" INTEGER;
ALTER TABLE "Run" ADD COLUMN "sessionId" TEXT;

-- CreateTable
CREATE TABLE "Intent" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "description" TEXT,
    "runId" INTEGER,
    "begunBy" TEXT NOT NULL,
    "begunAt" DATETIME NOT NULL,
    "finishedAt" DATETIME,
    "result" TEXT,
    CONSTRAINT "Intent_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Ask" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "runId" INTEGER NOT NULL,
    "cardId" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "allowed" BOOLEAN,
    "decidedBy" TEXT,
    "decidedAt" DATETIME,
    "detail" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Watcher" (
    "cardId" TEXT NOT NULL,
    "personId" INTEGER NOT NULL,

    PRIMARY KEY ("cardId", "personId"),
    CONSTRAINT "Watcher_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Proposal" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "boardSlug" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "costUsd" REAL,
    "requestedBy" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "decidedBy" TEXT,
    "decidedAt" DATETIME,
    "cardHash" TEXT NOT NULL,
    "error" TEXT,
    "content" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Model" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "api" TEXT NOT NULL,
    "baseUrl" TEXT,
    "modelId" TEXT NOT NULL,
    "keyVariable" TEXT,
    "inputPrice" REAL,
    "outputPrice" REAL,
    "createdAt" DATETIME NOT NULL
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Card" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "id" TEXT NOT NULL,
    "boardSlug" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "statusSince" DATETIME NOT NULL,
    "priority" INTEGER NOT NULL DEFAULT 0,
    "assignee" TEXT,
    "tenant" TEXT,
    "title" TEXT NOT NULL,
    "reference" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL,
    "updatedAt" DATETIME NOT NULL,
    "startedAt" DATETIME,
    "completedAt" DATETIME,
    "hiddenAt" DATETIME,
    "createdBy" TEXT NOT NULL,
    "createdByKey" TEXT NOT NULL,
    "createdByLabel" TEXT,
    "createdByRunId" INTEGER,
    "requesterId" INTEGER,
    "idempotencyKey" TEXT,
    "originId" TEXT,
    "rootId" TEXT,
    "depth" INTEGER NOT NULL DEFAULT 0,
    "currentRunId" INTEGER,
    "stoppingRunId" INTEGER,
    "queue" TEXT NOT NULL DEFAULT 'ready',
    "notBefore" DATETIME,
    "wakeAt" DATETIME,
    "unroutable" BOOLEAN NOT NULL DEFAULT false,
    "awaitedId" INTEGER,
    "orphaned" BOOLEAN NOT NULL DEFAULT false,
    "holdKind" TEXT,
    "holdReason" TEXT,
    "holdClearer" TEXT,
    "holdNeedsPerson" BOOLEAN NOT NULL DEFAULT false,
    "blockCounts" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "lastError" TEXT,
    "review" BOOLEAN,
    "implementer" TEXT,
    "reviewer" TEXT,
    "handoffId" INTEGER,
    "verifier" BOOLEAN NOT NULL DEFAULT false,
    "reviewsId" TEXT,
    "workspaceKind" TEXT NOT NULL DEFAULT 'scratch',
    "workspacePath" TEXT,
    "workspaceHost" TEXT,
    "branchName" TEXT,
    "repoPath" TEXT,
    "baseCommit" TEXT,
    "keepProcesses" BOOLEAN NOT NULL DEFAULT false,
    "maxRetries" INTEGER,
    "maxRuntimeSeconds" INTEGER,
    "skills" TEXT,
    "modelOverride" TEXT,
    "providerOverride" TEXT,
    "reasoningEffort" TEXT,
    "projectId" TEXT,
    "sessionId" TEXT,
    "workflowTemplateId" TEXT,
    "currentStepKey" TEXT,
    "result" TEXT,
    "body" TEXT,
    CONSTRAINT "Card_boardSlug_fkey" FOREIGN KEY ("boardSlug") REFERENCES "Board" ("slug") ON DELETE RESTRICT ON UPDATE CASCADE
);
INSERT INTO "new_Card" ("assignee", "attempts", "awaitedId", "blockCounts", "boardSlug", "body", "branchName", "completedAt", "createdAt", "createdBy", "createdByKey", "createdByLabel", "createdByRunId", "currentRunId", "currentStepKey", "failures", "handoffId", "hiddenAt", "holdClearer", "holdKind", "holdNeedsPerson", "holdReason", "id", "idempotencyKey", "implementer", "keepProcesses", "lastError", "maxRetries", "maxRuntimeSeconds", "modelOverride", "notBefore", "orphaned", "priority", "projectId", "providerOverride", "queue", "reasoningEffort", "reference", "requesterId", "result", "review", "reviewer", "seq", "sessionId", "skills", "startedAt", "status", "statusSince", "stoppingRunId", "tenant", "title", "unroutable", "updatedAt", "wakeAt", "workflowTemplateId", "workspaceHost", "workspaceKind", "workspacePath") SELECT "assignee", "attempts", "awaitedId", "blockCounts", "boardSlug", "body", "branchName", "completedAt", "createdAt", "createdBy", "createdByKey", "createdByLabel", "createdByRunId", "currentRunId", "currentStepKey", "failures", "handoffId", "hiddenAt", "holdClearer", "holdKind", "holdNeedsPerson", "holdReason", "id", "idempotencyKey", "implementer", "keepProcesses", "lastError", "maxRetries", "maxRuntimeSeconds", "modelOverride", "notBefore", "orphaned", "priority", "projectId", "providerOverride", "queue", "reasoningEffort", "reference", "requesterId", "result", "review", "reviewer", "seq", "sessionId", "skills", "startedAt", "status", "statusSince", "stoppingRunId", "tenant", "title", "unroutable", "updatedAt", "wakeAt", "workflowTemplateId", "workspaceHost", "workspaceKind", "workspacePath" FROM "Card";
DROP TABLE "Card";
ALTER TABLE "new_Card" RENAME TO "Card";
CREATE UNIQUE INDEX "Card_id_key" ON "Card"("id");
CREATE INDEX "Card_boardSlug_status_priority_seq_idx" ON "Card"("boardSlug", "status", "priority" DESC, "seq");
CREATE INDEX "Card_boardSlug_status_statusSince_idx" ON "Card"("boardSlug", "status", "statusSince");
CREATE INDEX "Card_status_assignee_unroutable_boardSlug_priority_seq_idx" ON "Card"("status", "assignee", "unroutable", "boardSlug", "priority" DESC, "seq");
CREATE INDEX "Card_wakeAt_idx" ON "Card"("wakeAt");
CREATE INDEX "Card_notBefore_idx" ON "Card"("notBefore");
CREATE INDEX "Card_workspaceHost_status_idx" ON "Card"("workspaceHost", "status");
CREATE INDEX "Card_rootId_idx" ON "Card"("rootId");
CREATE INDEX "Card_originId_idx" ON "Card"("originId");
CREATE UNIQUE INDEX "Card_boardSlug_idempotencyKey_key" ON "Card"("boardSlug", "idempotencyKey");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE UNIQUE INDEX "Intent_cardId_key_key" ON "Intent"("cardId", "key");

-- CreateIndex
CREATE INDEX "Ask_cardId_idx" ON "Ask"("cardId");

-- CreateIndex
CREATE INDEX "Proposal_cardId_idx" ON "Proposal"("cardId");

-- CreateIndex
CREATE INDEX "Proposal_status_idx" ON "Proposal"("status");
