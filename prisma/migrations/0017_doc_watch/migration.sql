-- CreateTable
CREATE TABLE "DocSite" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "boardSlug" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "prefix" TEXT NOT NULL,
    "assignee" TEXT,
    "maxPages" INTEGER NOT NULL,
    "maxSeconds" INTEGER NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "DocScan" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "siteId" INTEGER NOT NULL,
    "openKey" INTEGER,
    "state" TEXT NOT NULL,
    "baseline" BOOLEAN NOT NULL,
    "requestedBy" TEXT NOT NULL,
    "personId" INTEGER,
    "replyTo" TEXT,
    "claim" INTEGER NOT NULL DEFAULT 0,
    "leaseUntil" DATETIME,
    "progress" TEXT,
    "error" TEXT,
    "createdAt" DATETIME NOT NULL,
    "endedAt" DATETIME,
    CONSTRAINT "DocScan_siteId_fkey" FOREIGN KEY ("siteId") REFERENCES "DocSite" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "DocPage" (
    "siteId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "listed" BOOLEAN NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("siteId", "key"),
    CONSTRAINT "DocPage_siteId_fkey" FOREIGN KEY ("siteId") REFERENCES "DocSite" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "DocChange" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "siteId" INTEGER NOT NULL,
    "scanId" INTEGER NOT NULL,
    "cardId" TEXT NOT NULL,
    "held" BOOLEAN NOT NULL DEFAULT true,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "diff" TEXT NOT NULL,
    CONSTRAINT "DocChange_siteId_fkey" FOREIGN KEY ("siteId") REFERENCES "DocSite" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE UNIQUE INDEX "DocSite_boardSlug_prefix_key" ON "DocSite"("boardSlug", "prefix");

-- CreateIndex
CREATE UNIQUE INDEX "DocScan_openKey_key" ON "DocScan"("openKey");

-- CreateIndex
CREATE INDEX "DocScan_siteId_idx" ON "DocScan"("siteId");

-- CreateIndex
CREATE UNIQUE INDEX "DocChange_cardId_key" ON "DocChange"("cardId");

-- CreateIndex
CREATE INDEX "DocChange_siteId_held_idx" ON "DocChange"("siteId", "held");

-- CreateIndex
CREATE INDEX "DocChange_scanId_kind_idx" ON "DocChange"("scanId", "kind");
