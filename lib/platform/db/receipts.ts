import type { Queries } from "./database";

/**
 * Looks at the two oldest receipts only, so it needs no index and no timer. It runs for each new receipt, and so
 * deletes expired ones faster than new ones come.
 */
export function dropOldestReceipts(db: Queries, before: Date): Promise<void> {
  return db.direct.execute(
    "DELETE FROM Receipt WHERE rowid IN (SELECT rowid FROM Receipt ORDER BY rowid LIMIT 2) AND createdAt < ?",
    [before],
  );
}
