import type { EventKind } from "@/lib/model/events";
import { addSeconds } from "@/lib/model/time";
import type { Event } from "@/lib/platform/db";
import { MAX_SUSPECTS, OPEN, type Survey, type Suspect } from "./survey";

const MAX_EVENTS = 5000;

export interface Episode {
  card: Suspect;
  first: Event;
  last: Event;
  count: number;
}

/** The open cards that had at least so many events of these kinds lately. */
export async function recentEpisodes(
  survey: Survey,
  kinds: EventKind[],
  seconds: number,
  atLeast: number,
): Promise<Episode[]> {
  const { db, now } = survey.ctx;
  // Naming the boards here would draw SQLite to the index that holds a board's whole history.
  const events = await db.event.findMany({
    where: { cardId: survey.cardId, kind: { in: kinds }, createdAt: { gte: addSeconds(now, -seconds) } },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: MAX_EVENTS,
  });
  const episodes = new Map<string, Omit<Episode, "card">>();
  for (const event of events) {
    if (!event.cardId || !survey.boards.includes(event.boardSlug ?? "")) continue;
    const { last = event, count = 0 } = episodes.get(event.cardId) ?? {};
    episodes.set(event.cardId, { first: event, last, count: count + 1 });
  }
  const ids = [...episodes].flatMap(([id, { count }]) => (count >= atLeast ? id : []));
  if (events.length === MAX_EVENTS || ids.length > 2 * MAX_SUSPECTS) survey.truncated = true;
  if (ids.length === 0) return [];
  const cards = await survey.suspects(OPEN, { id: { in: ids.slice(0, 2 * MAX_SUSPECTS) } });
  return cards.flatMap((card) => {
    const episode = episodes.get(card.id);
    return episode ? { ...episode, card } : [];
  });
}
