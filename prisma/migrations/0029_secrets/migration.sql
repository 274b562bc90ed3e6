ALTER TABLE "Board" ADD COLUMN "secretEnv" TEXT;

-- Tokens that people pasted into texts were stored as they were sent. Each one that is found is replaced everywhere.
CREATE TEMP TABLE "Pasted" ("token" TEXT PRIMARY KEY);
CREATE TEMP TRIGGER "redact_pasted" AFTER INSERT ON "Pasted" BEGIN
  INSERT OR IGNORE INTO "SearchQueue" ("seq") SELECT "seq" FROM "Card"
  WHERE instr("title", NEW."token") OR instr("body", NEW."token") OR instr("result", NEW."token")
    OR "id" IN (SELECT "cardId" FROM "Comment" WHERE instr("body", NEW."token"));
  UPDATE "Card" SET
    "title" = replace("title", NEW."token", '[redacted]'),
    "body" = replace("body", NEW."token", '[redacted]'),
    "result" = replace("result", NEW."token", '[redacted]'),
    "holdReason" = replace("holdReason", NEW."token", '[redacted]'),
    "goal" = replace("goal", NEW."token", '[redacted]')
  WHERE instr("title", NEW."token") OR instr("body", NEW."token") OR instr("result", NEW."token") OR instr("holdReason", NEW."token") OR instr("goal", NEW."token");
  UPDATE "Comment" SET
    "body" = replace("body", NEW."token", '[redacted]')
  WHERE instr("body", NEW."token");
  UPDATE "Run" SET
    "summary" = replace("summary", NEW."token", '[redacted]'),
    "note" = replace("note", NEW."token", '[redacted]'),
    "feedback" = replace("feedback", NEW."token", '[redacted]'),
    "error" = replace("error", NEW."token", '[redacted]')
  WHERE instr("summary", NEW."token") OR instr("note", NEW."token") OR instr("feedback", NEW."token") OR instr("error", NEW."token");
  UPDATE "Attention" SET
    "title" = replace("title", NEW."token", '[redacted]'),
    "detail" = replace("detail", NEW."token", '[redacted]')
  WHERE instr("title", NEW."token") OR instr("detail", NEW."token");
  UPDATE "Conversation" SET
    "title" = replace("title", NEW."token", '[redacted]'),
    "summary" = replace("summary", NEW."token", '[redacted]'),
    "goal" = replace("goal", NEW."token", '[redacted]')
  WHERE instr("title", NEW."token") OR instr("summary", NEW."token") OR instr("goal", NEW."token");
  UPDATE "Message" SET
    "text" = replace("text", NEW."token", '[redacted]')
  WHERE instr("text", NEW."token");
END;

WITH RECURSIVE "Texts" ("text") AS (
  SELECT coalesce("title", '') || ' ' || coalesce("body", '') || ' ' || coalesce("result", '') || ' ' || coalesce("holdReason", '') || ' ' || coalesce("goal", '') FROM "Card"
  UNION ALL SELECT coalesce("body", '') FROM "Comment"
  UNION ALL SELECT coalesce("summary", '') || ' ' || coalesce("note", '') || ' ' || coalesce("feedback", '') || ' ' || coalesce("error", '') FROM "Run"
  UNION ALL SELECT coalesce("title", '') || ' ' || coalesce("detail", '') FROM "Attention"
  UNION ALL SELECT coalesce("title", '') || ' ' || coalesce("summary", '') || ' ' || coalesce("goal", '') FROM "Conversation"
  UNION ALL SELECT coalesce("text", '') FROM "Message"
), "Rests" ("rest") AS (
  SELECT substr("text", instr("text", 'mst_') + 4) FROM "Texts" WHERE instr("text", 'mst_')
  UNION ALL SELECT substr("rest", instr("rest", 'mst_') + 4) FROM "Rests" WHERE instr("rest", 'mst_')
)
INSERT INTO "Pasted" SELECT DISTINCT 'mst_' || substr("rest", 1, 43) FROM "Rests"
WHERE length("rest") >= 43 AND substr("rest", 1, 43) NOT GLOB '*[^A-Za-z0-9_-]*';

DROP TABLE "Pasted";
