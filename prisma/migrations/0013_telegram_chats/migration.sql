-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN "questionId" INTEGER;

-- CreateTable
CREATE TABLE "TelegramChat" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "userId" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "personId" INTEGER NOT NULL,
    "conversationId" TEXT,
    "pairedAt" DATETIME NOT NULL,
    "unpairedAt" DATETIME
);

-- CreateTable
CREATE TABLE "TelegramCode" (
    "personId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "hash" TEXT NOT NULL,
    "expiresAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "TelegramGuess" (
    "chatId" TEXT NOT NULL PRIMARY KEY,
    "count" INTEGER NOT NULL,
    "since" DATETIME NOT NULL
);

-- CreateIndex
CREATE INDEX "TelegramChat_personId_idx" ON "TelegramChat"("personId");

-- CreateIndex
CREATE UNIQUE INDEX "TelegramCode_hash_key" ON "TelegramCode"("hash");

-- CreateIndex
CREATE INDEX "TelegramGuess_since_idx" ON "TelegramGuess"("since");
