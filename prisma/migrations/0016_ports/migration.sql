-- CreateTable
CREATE TABLE "Port" (
    "copyId" TEXT NOT NULL PRIMARY KEY,
    "boardSlug" TEXT NOT NULL,
    "sourceId" TEXT NOT NULL,
    "sourceBoard" TEXT NOT NULL,
    "portedBy" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateIndex
CREATE UNIQUE INDEX "Port_sourceId_boardSlug_key" ON "Port"("sourceId", "boardSlug");
