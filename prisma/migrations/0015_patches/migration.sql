-- CreateTable
CREATE TABLE "Patch" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "boardSlug" TEXT NOT NULL,
    "tenant" TEXT,
    "cardId" TEXT,
    "conversationId" TEXT,
    "runId" INTEGER,
    "target" TEXT NOT NULL,
    "root" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "proposedBy" TEXT NOT NULL,
    "proposedByKey" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "decidedBy" TEXT,
    "decidedAt" DATETIME,
    "revertedBy" TEXT,
    "revertedAt" DATETIME,
    "beforeHash" TEXT,
    "note" TEXT,
    "reason" TEXT NOT NULL,
    "diff" TEXT NOT NULL,
    "before" BLOB,
    "after" BLOB NOT NULL
);

-- CreateTable
CREATE TABLE "SkillVersion" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "skill" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "turn" INTEGER NOT NULL,
    "previousId" INTEGER,
    "patchId" INTEGER,
    "keptBy" TEXT,
    "createdAt" DATETIME NOT NULL,
    "text" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "SkillUse" (
    "runId" INTEGER NOT NULL,
    "versionId" INTEGER NOT NULL,

    PRIMARY KEY ("runId", "versionId")
);

-- CreateTable
CREATE TABLE "SkillTrial" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "cardId" TEXT NOT NULL,
    "skill" TEXT NOT NULL,
    "versionId" INTEGER NOT NULL,
    "boardSlug" TEXT NOT NULL,
    "outcome" TEXT
);

-- CreateIndex
CREATE INDEX "Patch_cardId_status_idx" ON "Patch"("cardId", "status");

-- CreateIndex
CREATE INDEX "Patch_status_cardId_idx" ON "Patch"("status", "cardId");

-- CreateIndex
CREATE INDEX "Patch_boardSlug_idx" ON "Patch"("boardSlug");

-- CreateIndex
CREATE INDEX "SkillVersion_skill_turn_idx" ON "SkillVersion"("skill", "turn");

-- CreateIndex
CREATE UNIQUE INDEX "SkillVersion_skill_hash_key" ON "SkillVersion"("skill", "hash");

-- CreateIndex
CREATE INDEX "SkillTrial_versionId_idx" ON "SkillTrial"("versionId");

-- CreateIndex
CREATE UNIQUE INDEX "SkillTrial_cardId_skill_key" ON "SkillTrial"("cardId", "skill");
