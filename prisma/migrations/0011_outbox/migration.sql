-- CreateTable
CREATE TABLE "Target" (
    "address" TEXT NOT NULL PRIMARY KEY,
    "location" TEXT,
    "variable" TEXT,
    "secret" TEXT,
    "shared" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Subscription" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "subject" TEXT NOT NULL,
    "boardSlug" TEXT,
    "to" TEXT NOT NULL,
    "subscriber" TEXT NOT NULL,
    "subscriberKey" TEXT NOT NULL,
    "personId" INTEGER,
    "details" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "messageId" TEXT NOT NULL,
    "to" TEXT NOT NULL,
    "queue" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "boardSlug" TEXT,
    "cardId" TEXT,
    "personId" INTEGER,
    "firingId" INTEGER,
    "failure" BOOLEAN NOT NULL DEFAULT false,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "partsSent" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "createdAt" DATETIME NOT NULL,
    "nextAt" DATETIME NOT NULL,
    "expiresAt" DATETIME NOT NULL,
    "endedAt" DATETIME,
    "link" TEXT,
    "title" TEXT NOT NULL,
    "text" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "SentMessage" (
    "platform" TEXT NOT NULL,
    "chatId" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "deliveryId" INTEGER NOT NULL,
    "cardId" TEXT,

    PRIMARY KEY ("platform", "chatId", "messageId")
);

-- CreateIndex
CREATE INDEX "Subscription_subscriberKey_idx" ON "Subscription"("subscriberKey");

-- CreateIndex
CREATE UNIQUE INDEX "Subscription_subject_to_subscriberKey_key" ON "Subscription"("subject", "to", "subscriberKey");

-- CreateIndex
CREATE INDEX "Delivery_state_queue_idx" ON "Delivery"("state", "queue");

-- CreateIndex
CREATE INDEX "Delivery_state_idx" ON "Delivery"("state");

-- CreateIndex
CREATE INDEX "Delivery_firingId_idx" ON "Delivery"("firingId");

-- CreateIndex
CREATE INDEX "Delivery_personId_idx" ON "Delivery"("personId");
