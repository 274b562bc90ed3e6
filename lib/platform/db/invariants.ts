import Sqlite from "better-sqlite3";
import type { Card } from "./generated/prisma/client";

const WAITS = `EXISTS (SELECT 1 FROM Link JOIN Card parent ON parent.id = parentId
  WHERE childId = Card.id AND kind = 'gates' AND parent.completedAt IS NULL)`;
const CANCELLED_PARENT = WAITS.replace("IS NULL)", "IS NULL AND parent.status = 'archived')");
const MOVES = `(SELECT *, lag(status) OVER (PARTITION BY cardId ORDER BY id) AS before FROM Event
  WHERE status IS NOT NULL)`;
const COUNTED = `SELECT boardSlug, status, coalesce(assignee, ''), count(*) FROM Card WHERE hiddenAt IS NULL
  GROUP BY 1, 2, 3`;
const TALLIED = "SELECT boardSlug, status, assignee, count FROM Tally WHERE count <> 0";
const OPEN_RECORDS = `SELECT boardSlug, kind, role, personId, count(*) FROM Attention WHERE resolvedAt IS NULL
  GROUP BY 1, 2, 3, 4`;
const TALLIED_RECORDS = "SELECT boardSlug, kind, role, personId, count FROM AttentionTally WHERE count <> 0";

export const LEASE_RULE = "an ended run holds no lease";
export const STOPPING_RULE = "a card names the run that is being stopped";
export const READY_RULE = "a ready card has no unfinished parent";
export const ORPHAN_RULE = "a waiting card is flagged exactly when a parent was cancelled";
export const INBOX_TALLY_RULE = "the inbox's tallies match its records";
export const TALLY_RULE = "the tallies match the cards";
export const ATTENTION_RULE = "a card has one open attention record exactly when it needs a person";

/** Each query finds what breaks its rule. They are plain SQL, so that they share no mistake with the engine. */
const RULES = {
  "a card's status is that of its last move": `SELECT id FROM Card WHERE status IS NOT
    (SELECT status FROM Event WHERE cardId = Card.id AND status IS NOT NULL ORDER BY +id DESC LIMIT 1)`,
  "a card is running exactly when it has one open run": `SELECT id FROM Card
    WHERE (status = 'running') <> (SELECT count(*) FROM Run WHERE cardId = Card.id AND endedAt IS NULL)`,
  "no claim points at an ended run": `SELECT Card.id FROM Card JOIN Run ON Run.id = currentRunId
    WHERE endedAt IS NOT NULL OR cardId <> Card.id`,
  [LEASE_RULE]: "SELECT id FROM Run WHERE endedAt IS NOT NULL AND leaseExpiresAt IS NOT NULL",
  "a card has one run whose processes may live": `SELECT cardId FROM Run
    WHERE releasedAt IS NULL AND cardId IS NOT NULL GROUP BY cardId HAVING count(*) > 1`,
  [STOPPING_RULE]: `SELECT id FROM Card WHERE stoppingRunId IS NOT
    (SELECT id FROM Run WHERE cardId = Card.id AND endedAt IS NOT NULL AND +releasedAt IS NULL)`,
  [READY_RULE]: `SELECT id FROM Card WHERE status = 'ready' AND ${WAITS}`,
  "a card in todo has an unfinished parent, or is a reference": `SELECT id FROM Card
    WHERE status = 'todo' AND NOT reference AND NOT ${WAITS}`,
  [ORPHAN_RULE]: `SELECT id FROM Card
    WHERE status = 'todo' AND orphaned <> ${CANCELLED_PARENT}`,
  "a hold is left only by a named actor's move": `SELECT cardId FROM ${MOVES} WHERE before IN ('blocked', 'triage')
    AND (actor = 'muster' OR kind NOT IN ('unblocked', 'promoted_manual', 'scheduled', 'archived'))`,
  "a finished card stays finished, unless its reviewing card fails it": `SELECT cardId FROM ${MOVES}
    WHERE before = 'archived' OR (before = 'done' AND status <> 'archived' AND kind <> 'reopened')`,
  "a card that is done or in review has a hand-off": `SELECT id FROM Card
    WHERE status IN ('done', 'review') AND handoffId IS NULL`,
  "a card that asks for review is done only by approval": `SELECT Card.id FROM Card
    JOIN Event ON cardId = Card.id WHERE review AND kind = 'completed'`,
  // Whoever approved a card may work on it once it is reopened, so a hand-off from a later run does not count.
  "nobody approved their own hand-off": `SELECT Event.cardId FROM Event JOIN Handoff USING (cardId)
    WHERE Event.kind = 'approved' AND Handoff.kind <> 'amendment' AND actor IN (submittedBy, 'owner')
      AND Event.id > coalesce((SELECT min(id) FROM Event AS begun
        WHERE begun.cardId = Event.cardId AND begun.runId = Handoff.runId), 0)`,
  [TALLY_RULE]: `SELECT * FROM (${COUNTED} EXCEPT ${TALLIED})
    UNION ALL SELECT * FROM (${TALLIED} EXCEPT ${COUNTED})`,
  [INBOX_TALLY_RULE]: `SELECT * FROM (${OPEN_RECORDS} EXCEPT ${TALLIED_RECORDS})
    UNION ALL SELECT * FROM (${TALLIED_RECORDS} EXCEPT ${OPEN_RECORDS})`,
  "dependencies make no cycle": `WITH RECURSIVE below(top, id) AS (
      SELECT parentId, childId FROM Link WHERE kind = 'gates'
      UNION SELECT top, childId FROM below JOIN Link ON parentId = id WHERE kind = 'gates'
    ) SELECT id FROM below WHERE top = id`,
};

export interface Breach {
  rule: string;
  /** The id of the card or run that breaks it; for a tally, the board. */
  culprit: string;
}

/**
 * What a card needs from a person. The rule is passed in, because it lives in lib/cards, which lies above this area.
 */
export type NeedOf = (card: Card) => { kind: string; role: string } | null;

/** Reads one snapshot of a database in the current format, and holds no lock that a writer waits for. */
export function findBreaches(file: string, needOf: NeedOf): Breach[] {
  const sqlite = new Sqlite(file, { readonly: true, fileMustExist: true });
  try {
    sqlite.exec("BEGIN");
    const breaches = Object.entries(RULES).flatMap(([rule, sql]) =>
      sqlite
        .prepare(sql)
        .pluck()
        .all()
        .map((culprit) => ({ rule, culprit: String(culprit) })),
    );
    const cards = sqlite.prepare<[], Card & { open: string | null }>(
      "SELECT *, (SELECT kind || ' ' || role FROM Attention WHERE openKey = Card.id) AS open FROM Card",
    );
    for (const card of cards.iterate()) {
      const need = needOf(card);
      if (card.open !== (need && `${need.kind} ${need.role}`))
        breaches.push({ rule: ATTENTION_RULE, culprit: card.id });
    }
    return breaches;
  } finally {
    sqlite.close();
  }
}
