-- AlterTable
ALTER TABLE "Run" ADD COLUMN "peerState" TEXT;
ALTER TABLE "Conversation" ADD COLUMN "hasLiveLoop" BOOLEAN NOT NULL DEFAULT false;

UPDATE "Run" SET "peerState" = "peerTask" ->> '$.task.state' WHERE "peerTask" IS NOT NULL AND json_valid("peerTask");

UPDATE "Conversation" SET "hasLiveLoop" = true
WHERE "goal" ->> '$.status' IN ('active', 'paused')
   OR "heartbeat" ->> '$.status' IN ('active', 'paused')
   OR "loop" ->> '$.status' IN ('active', 'paused');
