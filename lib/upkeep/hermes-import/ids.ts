import { inReadTransaction } from "@/lib/platform/context";
import { type BoardImport, chunksOf } from "./session";
import { digestOf } from "./values";

/** An id becomes part of paths and addresses. */
const USABLE = /^[A-Za-z0-9][\w-]{0,63}$/;

/** Finds a new id for each card whose own is taken, here or by an earlier board of this import. */
export async function chooseIds(job: BoardImport, given: Set<string>): Promise<void> {
  const { slug: boardSlug, source, renamed } = job;
  const own = new Set(source.ids);
  for (const ids of chunksOf(source.ids)) {
    await inReadTransaction(job, async ({ db }) => {
      const origins = await db.importedCard.findMany({
        where: { boardSlug, sourceId: { in: ids } },
        select: { sourceId: true, cardId: true },
      });
      const known = new Map(origins.map(({ sourceId, cardId }) => [sourceId, cardId]));
      const cards = await db.card.findMany({ where: { id: { in: ids } }, select: { id: true } });
      const taken = new Set(cards.map(({ id }) => id));
      for (const sourceId of ids) {
        let id = known.get(sourceId) ?? sourceId;
        if (!known.has(sourceId) && (taken.has(id) || given.has(id) || !USABLE.test(id))) {
          // Derived, not drawn, so that a dry run and a resumed import name the same id.
          do id = `t_${digestOf(boardSlug, id).slice(0, 8)}`;
          while (given.has(id) || own.has(id) || (await db.card.count({ where: { id } })) > 0);
          const cause = USABLE.test(sourceId) ? "another card has that id" : "that cannot be an id here";
          job.notes.about(boardSlug, id)("changed", `It was ${sourceId} in Hermes, but ${cause}. Its links follow.`);
        }
        if (id !== sourceId) renamed.set(sourceId, id);
        given.add(id);
      }
    });
  }
}

export function idHere({ renamed }: BoardImport, sourceId: string): string {
  return renamed.get(sourceId) ?? sourceId;
}
