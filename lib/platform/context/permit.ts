import { type Actor, can, type Permission, rolesWith } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import type { Operation } from "./operation";

export const FENCE_MESSAGE =
  "This token can read, comment and create cards, but cannot end the run or keep it alive. Only the agent " +
  "that was given the card can, through its own tools, such as kanban_complete.";

export function forbid(message: string): Refusal {
  return new Refusal("forbidden", message);
}

/** `action` completes "… may not", as in "approve a card". */
export function requirePermission(actor: Actor, anyOf: readonly Permission[], action: string): void {
  if (anyOf.some((permission) => can(actor, permission))) return;
  if (actor.kind === "stranger") throw new Refusal("unauthenticated", "Sign in, or send a bearer token.");
  if (actor.kind === "owner" && (anyOf.includes("approve") || anyOf.includes("account"))) {
    throw forbid(
      `The owner may not ${action}: that takes a person's own credential. Sign in, or set MUSTER_TOKEN to ` +
        "that person's token (`muster users add NAME --role reviewer` makes one).",
    );
  }
  if (actor.kind === "run" && anyOf.includes("report")) throw forbid(FENCE_MESSAGE);
  const who = actor.kind === "run" ? `This run of ${actor.name}` : actor.name;
  const roles = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(rolesWith(anyOf));
  const unbound = anyOf.includes("install") && actor.boards !== null ? ", on every board" : "";
  throw forbid(`${who} may not ${action}${roles ? `: that takes the role ${roles}${unbound}` : ""}.`);
}

export function requireAccess(actor: Actor, { access, summary }: Pick<Operation, "access" | "summary">): void {
  if (access !== "public") requirePermission(actor, access, asAction(summary));
}

/** "Approve a card in review. It …" becomes "approve a card in review". */
function asAction(summary: string): string {
  const [clause = summary] = summary.split(/[.:]/);
  return clause.charAt(0).toLowerCase() + clause.slice(1);
}

/** A filter that keeps a query to one board, or to all that the actor sees. */
export function boardScope(actor: Actor, board?: string): { boardSlug?: string | { in: string[] } } {
  if (actor.boards === null) return board === undefined ? {} : { boardSlug: board };
  return { boardSlug: { in: actor.boards.filter((slug) => board === undefined || slug === board) } };
}
