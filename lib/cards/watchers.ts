import { z } from "zod";
import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { seesBoard } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { personJson } from "@/lib/model/json-columns";
import { type Context, requirePermission, type WriteContext, write } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { loadCard } from "./store";

export const watchCard = write({
  summary: "Start or stop watching a card. Stopping also clears its notice from the inbox",
  route: "POST /boards/{board}/cards/{id}/watchers",
  access: ["read"],
  input: z.strictObject({
    ...field.cardRef,
    person: field.name.optional().describe("The caller, if omitted"),
    watching: z.boolean().default(true),
  }),
  output: z.object({ watchers: z.array(z.string()) }),
  async run(ctx, { person = ctx.actor.name, watching, ...ref }) {
    if (ctx.actor.kind !== "person" || person !== ctx.actor.name)
      requirePermission(ctx.actor, ["route"], "choose who watches a card");
    const card = await loadCard(ctx, ref);
    for (const personId of await peopleNamed(ctx, card.boardSlug, [person])) {
      const watcher = { cardId: card.id, personId };
      await ctx.db.watcher.deleteMany({ where: watcher });
      if (watching) await ctx.db.watcher.create({ data: watcher });
      else await resolveAttention(ctx, noticeKey(watcher));
    }
    await appendEvent(ctx, {
      kind: "watchers_changed",
      boardSlug: card.boardSlug,
      cardId: card.id,
      payload: { person, watching },
    });
    return { watchers: await watcherNames(ctx, card.id) };
  },
});

export async function addFirstWatchers(
  ctx: WriteContext,
  card: Card,
  names: string[],
  origin: Card | null,
): Promise<void> {
  const inherited = origin ? await ctx.db.watcher.findMany({ where: { cardId: origin.id } }) : [];
  const ids = new Set([
    ...inherited.map(({ personId }) => personId),
    ...(await peopleNamed(ctx, card.boardSlug, names)),
  ]);
  if (ids.size > 0)
    await ctx.db.watcher.createMany({ data: [...ids].map((personId) => ({ cardId: card.id, personId })) });
}

/** Puts a notice in each watcher's inbox that the card is done or cancelled. */
export async function tellWatchers(ctx: WriteContext, card: Card): Promise<void> {
  for (const watcher of await ctx.db.direct.all("Watcher", { cardId: card.id })) {
    if (watcher.personId === ctx.actor.personId) continue;
    await openAttention(ctx, noticeKey(watcher), {
      ...watcher,
      kind: "watched",
      role: "admin",
      title: card.title,
      detail: card.completedAt ? "It is done" : card.reference ? "It was archived" : "It was cancelled",
      boardSlug: card.boardSlug,
    });
  }
}

export async function watcherNames(ctx: Context, cardId: string): Promise<string[]> {
  const ids = (await ctx.db.watcher.findMany({ where: { cardId } })).map(({ personId }) => personId);
  if (ids.length === 0) return [];
  return (await ctx.db.person.findMany({ where: { id: { in: ids } }, orderBy: { name: "asc" } })).map(
    ({ name }) => name,
  );
}

async function peopleNamed(ctx: Context, board: string, names: string[]): Promise<number[]> {
  if (names.length === 0) return [];
  const people = await ctx.db.person.findMany({ where: { name: { in: names }, disabledAt: null } });
  return names.map((name) => {
    const person = people.find((candidate) => candidate.name === name);
    if (person && seesBoard({ boards: personJson.boards.read(person) }, board)) return person.id;
    throw new Refusal("not_found", `Nobody on this board is named "${name}".`, { field: "watchers" });
  });
}

function noticeKey({ cardId, personId }: { cardId: string; personId: number }): string {
  return `watched:${cardId}:${personId}`;
}
