import type { Context } from "./context";
import { boardScope } from "./permit";

/**
 * The tenants that a filter asks for and the caller may see, or undefined for every card. A filter does not mind letter
 * case. A token's own tenant does: one that is bound to "acme" sees nothing of "Acme".
 */
export async function tenantsMatching(
  { actor, db }: Context,
  asked: string | undefined,
  board: string | undefined,
): Promise<string[] | undefined> {
  const isAsked = (tenant: string): boolean => asked === undefined || caseless(tenant) === caseless(asked);
  if (actor.tenant !== undefined) return [actor.tenant].filter(isAsked);
  if (asked === undefined) return undefined;
  // SQLite folds only ASCII, so the names are compared here.
  const inUse = await db.card.groupBy({
    by: ["tenant"],
    where: { ...boardScope(actor, board), tenant: { not: null } },
  });
  return inUse.flatMap(({ tenant }) => tenant ?? []).filter(isAsked);
}

/** By way of the capitals, so that "ß" meets "SS". */
function caseless(text: string): string {
  return text.toUpperCase().toLowerCase().normalize();
}
