import { STATUSES } from "@/lib/model/statuses";

const refuse = (message: string): string => `BEGIN SELECT RAISE(ABORT, '${message}'); END`;

const CARD_IS_NONSENSE = `WHEN NEW.status NOT IN (${STATUSES.map((status) => `'${status}'`).join(", ")})
  OR (NEW.status = 'running') <> (NEW.currentRunId IS NOT NULL)
  OR (NEW.status = 'blocked') <> (NEW.holdKind IS NOT NULL)
  OR (NEW.status = 'done' AND NEW.completedAt IS NULL)
  OR (NEW.reference AND NEW.status NOT IN ('todo', 'archived'))
  ${refuse("a card''s status must agree with its run, hold and completion")}`;

const COUNT_NEW = `INSERT INTO Tally (boardSlug, status, assignee, count)
  SELECT NEW.boardSlug, NEW.status, coalesce(NEW.assignee, ''), 1 WHERE NEW.hiddenAt IS NULL
  ON CONFLICT DO UPDATE SET count = count + 1;`;

const UNCOUNT_OLD = `UPDATE Tally SET count = count - 1
  WHERE boardSlug = OLD.boardSlug AND status = OLD.status AND assignee = coalesce(OLD.assignee, '')
  AND OLD.hiddenAt IS NULL;`;

const addressOf = (row: string): string => `${row}.boardSlug, ${row}.kind, ${row}.role, ${row}.personId`;

const COUNT_NEW_ATTENTION = `INSERT INTO AttentionTally (key, boardSlug, kind, role, personId, count)
  SELECT json_array(${addressOf("NEW")}), ${addressOf("NEW")}, 1 WHERE NEW.resolvedAt IS NULL
  ON CONFLICT DO UPDATE SET count = count + 1;`;

const UNCOUNT_OLD_ATTENTION = `UPDATE AttentionTally SET count = count - 1
  WHERE key = json_array(${addressOf("OLD")}) AND OLD.resolvedAt IS NULL;`;

/** Makes the attention tallies afresh from the records. */
export const RECOUNT_ATTENTION = `DELETE FROM AttentionTally;
  INSERT INTO AttentionTally (key, boardSlug, kind, role, personId, count)
  SELECT json_array(${addressOf("a")}), ${addressOf("a")}, count(*) FROM Attention a WHERE resolvedAt IS NULL GROUP BY 1`;

const REINDEX_CARD = "BEGIN INSERT INTO SearchQueue (seq) VALUES (NEW.seq) ON CONFLICT DO NOTHING; END";

const REINDEX_ITS_CARD = `BEGIN
  INSERT INTO SearchQueue (seq) SELECT seq FROM Card WHERE id = NEW.cardId ON CONFLICT DO NOTHING; END`;

const SEARCHED_COLUMNS = ["title", "body", "result", "boardSlug", "tenant", "hiddenAt"];

/**
 * Rules that hold whatever the code does. They are not in the migrations, because Prisma alters a table by
 * rebuilding it, which drops its triggers: every migration is followed by installing them afresh. Only erase.ts may
 * change an event or a hand-off.
 */
export const TRIGGERS: Record<string, string> = {
  card_sane_insert: `BEFORE INSERT ON Card ${CARD_IS_NONSENSE}`,
  card_sane_update: `BEFORE UPDATE ON Card ${CARD_IS_NONSENSE}`,
  card_kept: `BEFORE DELETE ON Card ${refuse("cards are hidden, never deleted")}`,
  card_counted: `AFTER INSERT ON Card BEGIN ${COUNT_NEW} END`,
  card_recounted: `AFTER UPDATE OF status, assignee, hiddenAt ON Card BEGIN ${UNCOUNT_OLD} ${COUNT_NEW} END`,
  card_searchable: `AFTER INSERT ON Card ${REINDEX_CARD}`,
  card_reworded: `AFTER UPDATE OF ${SEARCHED_COLUMNS.join(", ")} ON Card
    WHEN ${SEARCHED_COLUMNS.map((column) => `NEW.${column} IS NOT OLD.${column}`).join(" OR ")} ${REINDEX_CARD}`,
  card_restaged: `AFTER UPDATE OF status ON Card
    WHEN NEW.status <> OLD.status AND (NEW.status IN ('done', 'archived') OR OLD.status IN ('done', 'archived'))
    ${REINDEX_CARD}`,
  attention_counted: `AFTER INSERT ON Attention BEGIN ${COUNT_NEW_ATTENTION} END`,
  attention_recounted: `AFTER UPDATE OF boardSlug, kind, role, personId, resolvedAt ON Attention
    BEGIN ${UNCOUNT_OLD_ATTENTION} ${COUNT_NEW_ATTENTION} END`,
  attention_uncounted: `AFTER DELETE ON Attention BEGIN ${UNCOUNT_OLD_ATTENTION} END`,
  comment_searchable: `AFTER INSERT ON Comment ${REINDEX_ITS_CARD}`,
  comment_reworded: `AFTER UPDATE OF body ON Comment ${REINDEX_ITS_CARD}`,
  handoff_searchable: `AFTER INSERT ON Handoff ${REINDEX_ITS_CARD}`,
  run_alone: `BEFORE INSERT ON Run
    WHEN NEW.endedAt IS NULL AND EXISTS (SELECT 1 FROM Run WHERE cardId = NEW.cardId AND +releasedAt IS NULL)
    ${refuse("a card has one live run")}`,
  event_unchanged: `BEFORE UPDATE ON Event ${refuse("events are append-only")}`,
  event_kept: `BEFORE DELETE ON Event ${refuse("events are append-only")}`,
  handoff_unchanged: `BEFORE UPDATE ON Handoff ${refuse("hand-offs are immutable")}`,
  handoff_kept: `BEFORE DELETE ON Handoff ${refuse("hand-offs are immutable")}`,
};
