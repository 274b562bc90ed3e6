-- CreateTable
CREATE TABLE "Conversation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "boardSlug" TEXT NOT NULL,
    "lane" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "ownerName" TEXT NOT NULL,
    "ownerKey" TEXT NOT NULL,
    "ownerId" INTEGER,
    "permissions" TEXT NOT NULL,
    "workdir" TEXT,
    "model" TEXT,
    "sessionId" TEXT,
    "seenUpTo" INTEGER NOT NULL DEFAULT 0,
    "summary" TEXT,
    "summaryUpTo" INTEGER NOT NULL DEFAULT 0,
    "summaryDue" BOOLEAN NOT NULL DEFAULT false,
    "runId" INTEGER,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "goal" TEXT,
    "heartbeat" TEXT,
    "loop" TEXT,
    "dueAt" DATETIME,
    "createdAt" DATETIME NOT NULL,
    "updatedAt" DATETIME NOT NULL,
    "archivedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Message" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "conversationId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "answers" INTEGER,
    "key" TEXT,
    "replyTo" TEXT,
    "quiet" BOOLEAN NOT NULL DEFAULT false,
    "runId" INTEGER,
    "logOffset" INTEGER,
    "createdAt" DATETIME NOT NULL,
    "data" TEXT,
    "text" TEXT NOT NULL,
    CONSTRAINT "Message_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Conversation_dueAt_idx" ON "Conversation"("dueAt");

-- CreateIndex
CREATE INDEX "Conversation_boardSlug_updatedAt_idx" ON "Conversation"("boardSlug", "updatedAt");

-- CreateIndex
CREATE INDEX "Message_conversationId_idx" ON "Message"("conversationId");

-- CreateIndex
CREATE INDEX "Message_state_conversationId_idx" ON "Message"("state", "conversationId");

-- CreateIndex
CREATE UNIQUE INDEX "Message_key_key" ON "Message"("key");

-- CreateIndex
CREATE INDEX "Run_subjectId_idx" ON "Run"("subjectId");
