-- CreateIndex
CREATE INDEX "Card_goalMode_boardSlug_status_idx" ON "Card"("goalMode", "boardSlug", "status");
