-- CreateIndex
CREATE INDEX "Run_boardSlug_startedAt_idx" ON "Run"("boardSlug", "startedAt");

-- CreateIndex
CREATE INDEX "Run_lane_startedAt_idx" ON "Run"("lane", "startedAt");

-- CreateIndex
CREATE INDEX "Run_outcome_startedAt_idx" ON "Run"("outcome", "startedAt");
