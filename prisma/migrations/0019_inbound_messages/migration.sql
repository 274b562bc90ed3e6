-- CreateTable
CREATE TABLE "InboundMessage" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "sender" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,
    "contextId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    CONSTRAINT "InboundMessage_cardId_fkey" FOREIGN KEY ("cardId") REFERENCES "Card" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "InboundMessage_cardId_idx" ON "InboundMessage"("cardId");

-- CreateIndex
CREATE INDEX "InboundMessage_contextId_idx" ON "InboundMessage"("contextId");

-- CreateIndex
CREATE UNIQUE INDEX "InboundMessage_sender_messageId_key" ON "InboundMessage"("sender", "messageId");
