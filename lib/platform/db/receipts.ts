import type { Queries } from "./database";

/** Looks at the two oldest rows only, so it needs no index and no clock. Called for each new row, it outruns them. */
export function dropOldestReceipts(db: Queries, before: Date): Promise<void> {
  return db.direct.execute(
    "DELETE FROM Receipt WHERE rowid IN (SELECT rowid FROM Receipt ORDER BY rowid LIMIT 2) AND createdAt < ?",
    [before],
  );
}
