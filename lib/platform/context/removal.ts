import {
  type Consent,
  type DependentView,
  listDependents,
  nameDependents,
  type Removable,
  unseenDependents,
} from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import type { Context } from "./context";

/**
 * Refuses a removal that would affect something which its sender has not seen, and returns what it affects. A sender who
 * names no dependents is refused only if one would break.
 */
export async function requireConsent(
  ctx: Context,
  subject: Removable,
  { dependents: keys, force }: Consent,
): Promise<DependentView[]> {
  const all = await ctx.app.dependentsOf(ctx, subject);
  const dependents = listDependents(all);
  if (force) return dependents;
  const unseen = keys ? unseenDependents(all, keys) : all.filter(({ breaks }) => breaks);
  if (unseen.length === 0) return dependents;
  if (!keys) {
    const message = `That would break ${nameDependents(unseen)}. Change that first, or force the removal.`;
    throw new Refusal("conflict", message, { flag: "--force", dependents });
  }
  const changed = [{ field: "dependents", saw: keys, now: dependents.map(({ key }) => key) }];
  const message = `More depends on it than you saw: ${nameDependents(unseen)}. Nothing was done.`;
  throw new Refusal("conflict", message, { dependents, changed });
}
