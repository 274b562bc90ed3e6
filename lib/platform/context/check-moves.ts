import { type ErrorBody, isRefusal } from "@/lib/model/errors";
import type { Context } from "./context";
import type { Operation } from "./operation";
import { requireAccess } from "./permit";

/** An operation, with the checks that it makes on its subject before it writes. */
export interface MoveGuard<Subject> {
  operation: Pick<Operation, "access" | "summary">;
  /**
   * Throws the refusal that the operation would. A guard calls the operation's own checks, and states no rule itself.
   */
  guard(ctx: Context, subject: Subject): unknown;
}

interface CheckedMoves<Verb extends string> {
  moves: Verb[];
  refusals: Partial<Record<Verb, ErrorBody>>;
}

/** Finds out which of some operations would let the actor in, without running any of them. */
export async function checkMoves<Verb extends string, Subject>(
  ctx: Context,
  guards: Record<Verb, MoveGuard<Subject>>,
  subject: Subject,
): Promise<CheckedMoves<Verb>> {
  const checked: CheckedMoves<Verb> = { moves: [], refusals: {} };
  for (const verb of Object.keys(guards) as Verb[]) {
    try {
      requireAccess(ctx.actor, guards[verb].operation);
      await guards[verb].guard(ctx, subject);
      checked.moves.push(verb);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      checked.refusals[verb] = error.toJSON();
    }
  }
  return checked;
}
