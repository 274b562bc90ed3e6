-- CreateTable
CREATE TABLE "SavedView" (
    "personId" INTEGER NOT NULL,
    "boardSlug" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("personId", "boardSlug", "name")
);

-- CreateIndex
CREATE INDEX "Card_tenant_boardSlug_status_idx" ON "Card"("tenant", "boardSlug", "status");
