-- CreateTable
CREATE TABLE "Board" (
    "slug" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "icon" TEXT NOT NULL DEFAULT '',
    "color" TEXT NOT NULL DEFAULT '',
    "defaultWorkdir" TEXT,
    "policy" TEXT NOT NULL,
    "env" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "pausedAt" DATETIME,
    "pauseReason" TEXT,
    "archivedAt" DATETIME,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Card" (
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
    "workspaceKind" TEXT NOT NULL DEFAULT 'scratch',
    "workspacePath" TEXT,
    "workspaceHost" TEXT,
    "branchName" TEXT,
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

-- CreateTable
CREATE TABLE "Tally" (
    "boardSlug" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "assignee" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    PRIMARY KEY ("boardSlug", "status", "assignee")
);

-- CreateTable
CREATE TABLE "Link" (
    "parentId" TEXT NOT NULL,
    "childId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,

    PRIMARY KEY ("parentId", "childId"),
    CONSTRAINT "Link_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Link_childId_fkey" FOREIGN KEY ("childId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Comment" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "authorKind" TEXT NOT NULL,
    "authorLabel" TEXT,
    "runId" INTEGER,
    "move" TEXT,
    "createdAt" DATETIME NOT NULL,
    "body" TEXT NOT NULL,
    CONSTRAINT "Comment_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Attachment" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "filename" TEXT NOT NULL,
    "contentType" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "uploadedBy" TEXT NOT NULL,
    "uploaderKey" TEXT NOT NULL,
    "authorLabel" TEXT,
    "runId" INTEGER,
    "artifact" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL,
    "removedAt" DATETIME,
    CONSTRAINT "Attachment_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Run" (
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
    "note" TEXT,
    "feedback" TEXT,
    "error" TEXT,
    "summary" TEXT,
    "metadata" TEXT,
    "submission" TEXT,
    CONSTRAINT "Run_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Handoff" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "runId" INTEGER,
    "kind" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "submittedBy" TEXT NOT NULL,
    "submittedByKey" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "artifacts" TEXT NOT NULL,
    "checks" TEXT NOT NULL,
    "summary" TEXT,
    "result" TEXT,
    "metadata" TEXT,
    CONSTRAINT "Handoff_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Event" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "boardSlug" TEXT,
    "cardId" TEXT,
    "runId" INTEGER,
    "kind" TEXT NOT NULL,
    "status" TEXT,
    "actor" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "payload" TEXT
);

-- CreateTable
CREATE TABLE "Attention" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "boardSlug" TEXT,
    "cardId" TEXT,
    "openKey" TEXT,
    "kind" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "personId" INTEGER,
    "title" TEXT NOT NULL,
    "detail" TEXT,
    "createdAt" DATETIME NOT NULL,
    "resolvedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Lane" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "slots" INTEGER,
    "config" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "pausedAt" DATETIME,
    "pausedUntil" DATETIME,
    "pauseReason" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Runner" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "host" TEXT NOT NULL,
    "pid" INTEGER NOT NULL,
    "birth" TEXT,
    "standing" BOOLEAN NOT NULL DEFAULT true,
    "startedAt" DATETIME NOT NULL,
    "lastSeenAt" DATETIME NOT NULL,
    "stoppedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Person" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "name" TEXT NOT NULL,
    "roles" TEXT NOT NULL,
    "boards" TEXT,
    "passwordHash" TEXT,
    "createdAt" DATETIME NOT NULL,
    "disabledAt" DATETIME
);

-- CreateTable
CREATE TABLE "Credential" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "hash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "label" TEXT,
    "personId" INTEGER,
    "runId" INTEGER,
    "boardSlug" TEXT,
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME,
    "revokedAt" DATETIME,
    CONSTRAINT "Credential_personId_fkey" FOREIGN KEY ("personId") REFERENCES "Person" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Receipt" (
    "actorKey" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "requestHash" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "result" TEXT NOT NULL,

    PRIMARY KEY ("actorKey", "key")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "value" TEXT NOT NULL
);

-- CreateIndex
CREATE UNIQUE INDEX "Card_id_key" ON "Card"("id");

-- CreateIndex
CREATE INDEX "Card_boardSlug_status_priority_seq_idx" ON "Card"("boardSlug", "status", "priority" DESC, "seq");

-- CreateIndex
CREATE INDEX "Card_boardSlug_status_statusSince_idx" ON "Card"("boardSlug", "status", "statusSince");

-- CreateIndex
CREATE INDEX "Card_status_assignee_unroutable_boardSlug_priority_seq_idx" ON "Card"("status", "assignee", "unroutable", "boardSlug", "priority" DESC, "seq");

-- CreateIndex
CREATE INDEX "Card_wakeAt_idx" ON "Card"("wakeAt");

-- CreateIndex
CREATE INDEX "Card_notBefore_idx" ON "Card"("notBefore");

-- CreateIndex
CREATE INDEX "Card_workspaceHost_status_idx" ON "Card"("workspaceHost", "status");

-- CreateIndex
CREATE UNIQUE INDEX "Card_boardSlug_idempotencyKey_key" ON "Card"("boardSlug", "idempotencyKey");

-- CreateIndex
CREATE INDEX "Link_childId_idx" ON "Link"("childId");

-- CreateIndex
CREATE INDEX "Comment_cardId_idx" ON "Comment"("cardId");

-- CreateIndex
CREATE INDEX "Attachment_cardId_idx" ON "Attachment"("cardId");

-- CreateIndex
CREATE INDEX "Run_cardId_idx" ON "Run"("cardId");

-- CreateIndex
CREATE INDEX "Run_boardSlug_idx" ON "Run"("boardSlug");

-- CreateIndex
CREATE INDEX "Run_releasedAt_boardSlug_idx" ON "Run"("releasedAt", "boardSlug");

-- CreateIndex
CREATE INDEX "Handoff_cardId_idx" ON "Handoff"("cardId");

-- CreateIndex
CREATE INDEX "Event_cardId_boardSlug_idx" ON "Event"("cardId", "boardSlug");

-- CreateIndex
CREATE INDEX "Event_boardSlug_idx" ON "Event"("boardSlug");

-- CreateIndex
CREATE UNIQUE INDEX "Attention_openKey_key" ON "Attention"("openKey");

-- CreateIndex
CREATE INDEX "Attention_resolvedAt_idx" ON "Attention"("resolvedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Person_name_key" ON "Person"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Credential_hash_key" ON "Credential"("hash");

-- CreateIndex
CREATE INDEX "Credential_personId_idx" ON "Credential"("personId");
-- The default board always exists.
INSERT INTO "Board" ("slug", "name", "policy", "env", "createdAt") VALUES ('default', 'Default', '{}', '{}', unixepoch() * 1000);
