import { type Role, seesBoard } from "@/lib/model/access";
import { personJson } from "@/lib/model/json-columns";
import type { Context } from "@/lib/platform/context";
import type { Subscription } from "@/lib/platform/db";

export interface Recipient {
  personId: number;
  roles: Role[];
  boards: string[] | null;
}

/** The person with their current rights, unless they are disabled or cannot see the board. */
export async function recipientOn(
  ctx: Context,
  who: { id: number } | { name: string },
  boardSlug: string | null,
): Promise<Recipient | null> {
  const person = await ctx.db.person.findUnique({ where: who });
  if (!person || person.disabledAt) return null;
  const boards = personJson.boards.read(person);
  if (boardSlug !== null && !seesBoard({ boards }, boardSlug)) return null;
  return { personId: person.id, roles: personJson.roles.read(person), boards };
}

/** Keeps one subscription for each address, among those whose subscriber may still see what the notice is about. */
export async function audienceOf(
  ctx: Context,
  subscriptions: Subscription[],
  boardSlug: string | null,
  concerns: (recipient: Recipient) => boolean = () => true,
): Promise<Subscription[]> {
  const byAddress = new Map<string, Subscription>();
  for (const subscription of subscriptions) {
    const { to, personId } = subscription;
    if (byAddress.has(to)) continue;
    const recipient = personId === null ? null : await recipientOn(ctx, { id: personId }, boardSlug);
    if (personId === null || (recipient && concerns(recipient))) byAddress.set(to, subscription);
  }
  return [...byAddress.values()];
}
