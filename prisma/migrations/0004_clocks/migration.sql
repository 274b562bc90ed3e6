-- CreateTable
CREATE TABLE "Clock" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "tickedAt" DATETIME NOT NULL,
    "workedAt" DATETIME,
    "stoppedAt" DATETIME,
    "error" TEXT,
    "pid" INTEGER NOT NULL,
    "birth" TEXT
);

-- CreateIndex
CREATE INDEX "Attention_cardId_idx" ON "Attention"("cardId");

-- CreateIndex
CREATE INDEX "Event_createdAt_idx" ON "Event"("createdAt");
