import type { World } from "./world";

/** Loads plain ready cards onto the default board in one transaction, for tests that need thousands. */
export async function loadCards({ app }: World, count: number, assignee: string) {
  const now = app.clock.now();
  const ids = Array.from({ length: count }, (_, n) => `t_${n.toString(16).padStart(8, "0")}`);
  const common = { boardSlug: "default", status: "ready", createdAt: now };
  const card = { ...common, assignee, statusSince: now, updatedAt: now, createdBy: "owner", createdByKey: "owner" };
  await app.database.write(async (db) => {
    await db.card.createMany({ data: ids.map((id) => ({ ...card, id, title: id })) });
    await db.event.createMany({ data: ids.map((cardId) => ({ ...common, cardId, kind: "created", actor: "owner" })) });
  });
  return ids;
}
