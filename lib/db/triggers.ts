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

/**
 * Rules that hold whatever the code does. They are not in the migrations, because Prisma alters a table by
 * rebuilding it, which drops its triggers: every migration is followed by installing them afresh.
 */
export const TRIGGERS: Record<string, string> = {
  card_sane_insert: `BEFORE INSERT ON Card ${CARD_IS_NONSENSE}`,
  card_sane_update: `BEFORE UPDATE ON Card ${CARD_IS_NONSENSE}`,
  card_kept: `BEFORE DELETE ON Card ${refuse("cards are hidden, never deleted")}`,
  card_counted: `AFTER INSERT ON Card BEGIN ${COUNT_NEW} END`,
  card_recounted: `AFTER UPDATE OF status, assignee, hiddenAt ON Card BEGIN ${UNCOUNT_OLD} ${COUNT_NEW} END`,
  run_alone: `BEFORE INSERT ON Run
    WHEN NEW.endedAt IS NULL AND EXISTS (SELECT 1 FROM Run WHERE cardId = NEW.cardId AND +releasedAt IS NULL)
    ${refuse("a card has one live run")}`,
  event_unchanged: `BEFORE UPDATE ON Event ${refuse("events are append-only")}`,
  event_kept: `BEFORE DELETE ON Event ${refuse("events are append-only")}`,
  handoff_unchanged: `BEFORE UPDATE ON Handoff ${refuse("hand-offs are immutable")}`,
  handoff_kept: `BEFORE DELETE ON Handoff ${refuse("hand-offs are immutable")}`,
};
