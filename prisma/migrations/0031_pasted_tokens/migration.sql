-- The other texts in which release 0.1 stored a pasted token. Commands and variables are in use, and stay as they are.
CREATE TEMP TABLE "Pasted" ("token" TEXT PRIMARY KEY);
CREATE TEMP TRIGGER "redact_pasted" AFTER INSERT ON "Pasted" BEGIN
  INSERT OR IGNORE INTO "SearchQueue" ("seq") SELECT "seq" FROM "Card" WHERE "id" IN (
    SELECT "cardId" FROM "Handoff" WHERE instr("summary", NEW."token") OR instr("result", NEW."token") OR instr("metadata", NEW."token"));
  UPDATE "Handoff" SET
    "summary" = replace("summary", NEW."token", '[redacted]'),
    "result" = replace("result", NEW."token", '[redacted]'),
    "metadata" = replace("metadata", NEW."token", '[redacted]')
  WHERE instr("summary", NEW."token") OR instr("result", NEW."token") OR instr("metadata", NEW."token");
  UPDATE "Run" SET
    "metadata" = replace("metadata", NEW."token", '[redacted]'),
    "submission" = replace("submission", NEW."token", '[redacted]')
  WHERE instr("metadata", NEW."token") OR instr("submission", NEW."token");
  UPDATE "Job" SET
    "name" = replace("name", NEW."token", '[redacted]'),
    "pausedReason" = replace("pausedReason", NEW."token", '[redacted]')
  WHERE instr("name", NEW."token") OR instr("pausedReason", NEW."token");
  UPDATE "Firing" SET
    "reason" = replace("reason", NEW."token", '[redacted]'),
    "context" = replace("context", NEW."token", '[redacted]'),
    "scriptOutput" = replace("scriptOutput", NEW."token", '[redacted]'),
    "output" = replace("output", NEW."token", '[redacted]')
  WHERE instr("reason", NEW."token") OR instr("context", NEW."token") OR instr("scriptOutput", NEW."token") OR instr("output", NEW."token");
  UPDATE "Form" SET
    "title" = replace("title", NEW."token", '[redacted]'),
    "description" = replace("description", NEW."token", '[redacted]'),
    "fields" = replace("fields", NEW."token", '[redacted]')
  WHERE instr("title", NEW."token") OR instr("description", NEW."token") OR instr("fields", NEW."token");
  UPDATE "Board" SET
    "name" = replace("name", NEW."token", '[redacted]'),
    "description" = replace("description", NEW."token", '[redacted]'),
    "pauseReason" = replace("pauseReason", NEW."token", '[redacted]')
  WHERE instr("name", NEW."token") OR instr("description", NEW."token") OR instr("pauseReason", NEW."token");
  UPDATE "Lane" SET
    "description" = replace("description", NEW."token", '[redacted]'),
    "pauseReason" = replace("pauseReason", NEW."token", '[redacted]')
  WHERE instr("description", NEW."token") OR instr("pauseReason", NEW."token");
  UPDATE "Intent" SET
    "description" = replace("description", NEW."token", '[redacted]'),
    "result" = replace("result", NEW."token", '[redacted]')
  WHERE instr("description", NEW."token") OR instr("result", NEW."token");
  UPDATE "Proposal" SET
    "content" = replace("content", NEW."token", '[redacted]')
  WHERE instr("content", NEW."token");
  UPDATE "Delivery" SET
    "title" = replace("title", NEW."token", '[redacted]'),
    "text" = replace("text", NEW."token", '[redacted]')
  WHERE instr("title", NEW."token") OR instr("text", NEW."token");
  UPDATE "Conversation" SET
    "heartbeat" = replace("heartbeat", NEW."token", '[redacted]'),
    "loop" = replace("loop", NEW."token", '[redacted]')
  WHERE instr("heartbeat", NEW."token") OR instr("loop", NEW."token");
  UPDATE "Message" SET
    "data" = replace("data", NEW."token", '[redacted]')
  WHERE instr("data", NEW."token");
  UPDATE "InboundMessage" SET
    "excerpt" = replace("excerpt", NEW."token", '[redacted]'),
    "question" = replace("question", NEW."token", '[redacted]')
  WHERE instr("excerpt", NEW."token") OR instr("question", NEW."token");
  UPDATE "Job" SET "spec" = json_replace("spec",
    '$.name', replace("spec" ->> '$.name', NEW."token", '[redacted]'),
    '$.prompt', replace("spec" ->> '$.prompt', NEW."token", '[redacted]'),
    '$.card.title', replace("spec" ->> '$.card.title', NEW."token", '[redacted]'),
    '$.card.body', replace("spec" ->> '$.card.body', NEW."token", '[redacted]'))
  WHERE instr("spec", NEW."token");
END;

WITH RECURSIVE "Texts" ("text") AS (
  SELECT "spec" FROM "Job"
  UNION ALL SELECT concat_ws(' ', "summary", "result", "metadata") FROM "Handoff"
  UNION ALL SELECT concat_ws(' ', "metadata", "submission") FROM "Run"
  UNION ALL SELECT concat_ws(' ', "name", "pausedReason") FROM "Job"
  UNION ALL SELECT concat_ws(' ', "reason", "context", "scriptOutput", "output") FROM "Firing"
  UNION ALL SELECT concat_ws(' ', "title", "description", "fields") FROM "Form"
  UNION ALL SELECT concat_ws(' ', "name", "description", "pauseReason") FROM "Board"
  UNION ALL SELECT concat_ws(' ', "description", "pauseReason") FROM "Lane"
  UNION ALL SELECT concat_ws(' ', "description", "result") FROM "Intent"
  UNION ALL SELECT concat_ws(' ', "content") FROM "Proposal"
  UNION ALL SELECT concat_ws(' ', "title", "text") FROM "Delivery"
  UNION ALL SELECT concat_ws(' ', "heartbeat", "loop") FROM "Conversation"
  UNION ALL SELECT concat_ws(' ', "data") FROM "Message"
  UNION ALL SELECT concat_ws(' ', "excerpt", "question") FROM "InboundMessage"
), "Rests" ("rest") AS (
  SELECT substr("text", instr("text", 'mst_') + 4) FROM "Texts" WHERE instr("text", 'mst_')
  UNION ALL SELECT substr("rest", instr("rest", 'mst_') + 4) FROM "Rests" WHERE instr("rest", 'mst_')
)
INSERT INTO "Pasted" SELECT DISTINCT 'mst_' || substr("rest", 1, 43) FROM "Rests"
WHERE length("rest") >= 43 AND substr("rest", 1, 43) NOT GLOB '*[^A-Za-z0-9_-]*' AND substr("rest", 1, 43) GLOB '*[A-Z-]*';

DROP TABLE "Pasted";
