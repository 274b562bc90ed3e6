-- AlterTable
ALTER TABLE "Card" ADD COLUMN "hostLabels" TEXT;

-- AlterTable
ALTER TABLE "Credential" ADD COLUMN "host" TEXT;

-- CreateTable
CREATE TABLE "Host" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "version" TEXT NOT NULL,
    "labels" TEXT NOT NULL DEFAULT '[]',
    "gates" TEXT NOT NULL DEFAULT '[]',
    "offers" TEXT NOT NULL DEFAULT '[]',
    "slots" INTEGER NOT NULL DEFAULT 1,
    "leaseSeconds" INTEGER NOT NULL DEFAULT 60,
    "allowedLanes" TEXT,
    "boardEnv" BOOLEAN NOT NULL DEFAULT false,
    "renewals" INTEGER NOT NULL DEFAULT 0,
    "joinedAt" DATETIME NOT NULL,
    "lastSeenAt" DATETIME,
    "lostAt" DATETIME,
    "drainedAt" DATETIME,
    "revokedAt" DATETIME
);

-- CreateTable
CREATE TABLE "LeftWorkspace" (
    "host" TEXT NOT NULL,
    "cardId" TEXT NOT NULL,

    PRIMARY KEY ("host", "cardId")
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Lane" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "slots" INTEGER,
    "config" TEXT NOT NULL,
    "remote" BOOLEAN NOT NULL DEFAULT false,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "pausedAt" DATETIME,
    "pausedUntil" DATETIME,
    "pauseReason" TEXT,
    "createdAt" DATETIME NOT NULL
);
INSERT INTO "new_Lane" ("config", "createdAt", "description", "kind", "name", "pauseReason", "pausedAt", "pausedUntil", "sample", "slots") SELECT "config", "createdAt", "description", "kind", "name", "pauseReason", "pausedAt", "pausedUntil", "sample", "slots" FROM "Lane";
DROP TABLE "Lane";
ALTER TABLE "new_Lane" RENAME TO "Lane";
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "Card_hostLabels_status_idx" ON "Card"("hostLabels", "status");
