-- AlterTable
ALTER TABLE "Attention" ADD COLUMN "link" TEXT;

-- CreateTable
CREATE TABLE "Form" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "boardSlug" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "fields" TEXT NOT NULL,
    "lane" TEXT,
    "gates" TEXT NOT NULL,
    "consequence" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Upload" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "uploaderKey" TEXT NOT NULL,
    "filename" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateIndex
CREATE INDEX "Upload_uploaderKey_idx" ON "Upload"("uploaderKey");

-- CreateIndex
CREATE INDEX "Attention_kind_resolvedAt_idx" ON "Attention"("kind", "resolvedAt");

-- CreateIndex
CREATE INDEX "Attention_cardId_resolvedAt_idx" ON "Attention"("cardId", "resolvedAt");

-- CreateIndex
CREATE INDEX "Card_requesterId_idx" ON "Card"("requesterId");
