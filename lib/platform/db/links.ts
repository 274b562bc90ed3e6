// The two joins that every move makes. CROSS JOIN keeps SQLite from starting at the cards of a status.
import type { Queries } from "./database";
import type { Card } from "./generated/prisma/client";

type Parent = Pick<Card, "id" | "title" | "status" | "assignee" | "completedAt" | "hiddenAt" | "reference">;

export async function unfinishedParents(db: Queries, childId: string): Promise<Parent[]> {
  return db.direct.select(
    `SELECT id, title, status, assignee, completedAt, hiddenAt, reference FROM Link CROSS JOIN Card ON Card.id = parentId
     WHERE childId = ? AND kind = 'gates' AND completedAt IS NULL`,
    [childId],
  );
}

export async function waitingChildren(db: Queries, parentId: string): Promise<Card[]> {
  return db.direct.select(
    `SELECT Card.* FROM Link CROSS JOIN Card ON Card.id = childId WHERE parentId = ? AND kind = 'gates' AND status = 'todo'`,
    [parentId],
  );
}
