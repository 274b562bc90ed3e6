-- AlterTable
ALTER TABLE "Board" ADD COLUMN "pausedUntil" DATETIME;

-- CreateTable
CREATE TABLE "Gate" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "description" TEXT NOT NULL DEFAULT '',
    "command" TEXT NOT NULL,
    "timeoutSeconds" INTEGER NOT NULL,
    "files" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Spend" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "boardSlug" TEXT NOT NULL,
    "cardId" TEXT,
    "lane" TEXT,
    "runId" INTEGER,
    "source" TEXT NOT NULL,
    "tokens" INTEGER NOT NULL,
    "costUsd" REAL,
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
    "consequence" TEXT,
    "gates" TEXT,
    "completionContract" TEXT,
    "goalMode" BOOLEAN NOT NULL DEFAULT false,
    "goal" TEXT,
    "goalMaxTurns" INTEGER,
    "goalTurns" INTEGER NOT NULL DEFAULT 0,
    "mark" TEXT,
    "maxTokens" INTEGER,
    "maxUsd" REAL,
    "reviewRounds" INTEGER NOT NULL DEFAULT 0,
    "idleRounds" INTEGER NOT NULL DEFAULT 0,
    "evidenceSeen" TEXT,
    "breaker" TEXT,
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
INSERT INTO "new_Card" ("assignee", "attempts", "awaitedId", "baseCommit", "blockCounts", "boardSlug", "body", "branchName", "completedAt", "createdAt", "createdBy", "createdByKey", "createdByLabel", "createdByRunId", "currentRunId", "currentStepKey", "depth", "failures", "handoffId", "hiddenAt", "holdClearer", "holdKind", "holdNeedsPerson", "holdReason", "id", "idempotencyKey", "implementer", "keepProcesses", "lastError", "maxRetries", "maxRuntimeSeconds", "modelOverride", "notBefore", "originId", "orphaned", "priority", "projectId", "providerOverride", "queue", "reasoningEffort", "reference", "repoPath", "requesterId", "result", "review", "reviewer", "reviewsId", "rootId", "seq", "sessionId", "skills", "startedAt", "status", "statusSince", "stoppingRunId", "tenant", "title", "unroutable", "updatedAt", "verifier", "wakeAt", "workflowTemplateId", "workspaceHost", "workspaceKind", "workspacePath") SELECT "assignee", "attempts", "awaitedId", "baseCommit", "blockCounts", "boardSlug", "body", "branchName", "completedAt", "createdAt", "createdBy", "createdByKey", "createdByLabel", "createdByRunId", "currentRunId", "currentStepKey", "depth", "failures", "handoffId", "hiddenAt", "holdClearer", "holdKind", "holdNeedsPerson", "holdReason", "id", "idempotencyKey", "implementer", "keepProcesses", "lastError", "maxRetries", "maxRuntimeSeconds", "modelOverride", "notBefore", "originId", "orphaned", "priority", "projectId", "providerOverride", "queue", "reasoningEffort", "reference", "repoPath", "requesterId", "result", "review", "reviewer", "reviewsId", "rootId", "seq", "sessionId", "skills", "startedAt", "status", "statusSince", "stoppingRunId", "tenant", "title", "unroutable", "updatedAt", "verifier", "wakeAt", "workflowTemplateId", "workspaceHost", "workspaceKind", "workspacePath" FROM "Card";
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
CREATE TABLE "new_Handoff" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "runId" INTEGER,
    "kind" TEXT NOT NULL,
    "accepted" BOOLEAN NOT NULL DEFAULT true,
    "hash" TEXT NOT NULL,
    "submittedBy" TEXT NOT NULL,
    "submittedByKey" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "artifacts" TEXT NOT NULL,
    "checks" TEXT NOT NULL,
    "changes" TEXT,
    "summary" TEXT,
    "result" TEXT,
    "metadata" TEXT,
    CONSTRAINT "Handoff_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);
INSERT INTO "new_Handoff" ("artifacts", "cardId", "changes", "checks", "createdAt", "hash", "id", "kind", "metadata", "result", "runId", "submittedBy", "submittedByKey", "summary") SELECT "artifacts", "cardId", "changes", "checks", "createdAt", "hash", "id", "kind", "metadata", "result", "runId", "submittedBy", "submittedByKey", "summary" FROM "Handoff";
DROP TABLE "Handoff";
ALTER TABLE "new_Handoff" RENAME TO "Handoff";
CREATE INDEX "Handoff_cardId_idx" ON "Handoff"("cardId");
CREATE TABLE "new_Run" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "subject" TEXT NOT NULL DEFAULT 'card',
    "boardSlug" TEXT NOT NULL,
    "cardId" TEXT,
    "lane" TEXT,
    "queue" TEXT NOT NULL DEFAULT 'ready',
    "status" TEXT NOT NULL,
    "phase" TEXT,
    "outcome" TEXT,
    "turns" INTEGER NOT NULL DEFAULT 0,
    "claimedBy" TEXT NOT NULL,
    "claimedByKey" TEXT NOT NULL,
    "runnerId" TEXT,
    "host" TEXT,
    "marker" TEXT,
    "workerPid" INTEGER,
    "workerBirth" TEXT,
    "leaseSeconds" INTEGER,
    "leaseExpiresAt" DATETIME,
    "lastHeartbeatAt" DATETIME,
    "maxRuntimeSeconds" INTEGER,
    "startedAt" DATETIME NOT NULL,
    "endedAt" DATETIME,
    "endedByWorker" BOOLEAN NOT NULL DEFAULT false,
    "releasedAt" DATETIME,
    "sessionId" TEXT,
    "model" TEXT,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "cachedTokens" INTEGER,
    "costUsd" REAL,
    "outside" BOOLEAN NOT NULL DEFAULT false,
    "evidence" TEXT,
    "dueAt" DATETIME,
    "judgeErrors" INTEGER NOT NULL DEFAULT 0,
    "waitPid" INTEGER,
    "waitBirth" TEXT,
    "checkpointAt" DATETIME,
    "note" TEXT,
    "feedback" TEXT,
    "error" TEXT,
    "summary" TEXT,
    "metadata" TEXT,
    "submission" TEXT,
    CONSTRAINT "Run_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);
INSERT INTO "new_Run" ("boardSlug", "cachedTokens", "cardId", "checkpointAt", "claimedBy", "claimedByKey", "costUsd", "endedAt", "endedByWorker", "error", "feedback", "host", "id", "inputTokens", "lane", "lastHeartbeatAt", "leaseExpiresAt", "leaseSeconds", "marker", "maxRuntimeSeconds", "metadata", "model", "note", "outcome", "outputTokens", "phase", "queue", "releasedAt", "runnerId", "sessionId", "startedAt", "status", "subject", "submission", "summary", "turns", "workerBirth", "workerPid") SELECT "boardSlug", "cachedTokens", "cardId", "checkpointAt", "claimedBy", "claimedByKey", "costUsd", "endedAt", "endedByWorker", "error", "feedback", "host", "id", "inputTokens", "lane", "lastHeartbeatAt", "leaseExpiresAt", "leaseSeconds", "marker", "maxRuntimeSeconds", "metadata", "model", "note", "outcome", "outputTokens", "phase", "queue", "releasedAt", "runnerId", "sessionId", "startedAt", "status", "subject", "submission", "summary", "turns", "workerBirth", "workerPid" FROM "Run";
DROP TABLE "Run";
ALTER TABLE "new_Run" RENAME TO "Run";
CREATE INDEX "Run_cardId_idx" ON "Run"("cardId");
CREATE INDEX "Run_boardSlug_idx" ON "Run"("boardSlug");
CREATE INDEX "Run_releasedAt_boardSlug_idx" ON "Run"("releasedAt", "boardSlug");
CREATE INDEX "Run_startedAt_idx" ON "Run"("startedAt");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "Spend_cardId_idx" ON "Spend"("cardId");

-- CreateIndex
CREATE INDEX "Spend_createdAt_idx" ON "Spend"("createdAt");
