import { permissionsOf, type Role, seesBoard } from "@/lib/model/access";
import type { Attention } from "@/lib/platform/db";

export interface Addressee {
  personId?: number;
  roles: readonly Role[];
  /** Null for every board. */
  boards: readonly string[] | null;
}

/** Records of these kinds appear only in the inbox of the one person whom they concern. */
const PERSONAL = ["assigned", "watched", "mention", "notice"];

/** Whether a record belongs in this person's inbox. `addressedTo` says the same to the database. */
export function isAddressedTo(
  record: Pick<Attention, "kind" | "role" | "personId" | "boardSlug">,
  person: Addressee,
): boolean {
  if (record.boardSlug === null ? person.boards !== null : !seesBoard(person, record.boardSlug)) return false;
  if (record.personId === person.personId && (PERSONAL.includes(record.kind) || mayAnswer(person))) return true;
  if (record.kind === "notice" && record.personId === null) return person.roles.includes("admin");
  if (PERSONAL.includes(record.kind)) return false;
  if (record.kind === "permission" && person.roles.includes("orchestrator")) return true;
  return person.roles.some((role) => role === "admin" || role === record.role);
}

/** A filter that fits attention records and their tallies alike. */
export interface AddressFilter {
  boardSlug?: TextFilter | null;
  kind?: TextFilter;
  role?: TextFilter;
  personId?: number | null;
}

type TextFilter = string | { in?: string[]; notIn?: string[] };

/** The filter for `isAddressedTo`, less its boards. */
export function addressedTo(person: Addressee): { OR: AddressFilter[] } {
  const { roles, personId = -1 } = person;
  return {
    OR: [
      { kind: { notIn: PERSONAL }, ...(!roles.includes("admin") && { role: { in: [...roles] } }) },
      { personId, ...(!mayAnswer(person) && { kind: { in: PERSONAL } }) },
      ...(roles.includes("admin") ? [{ kind: "notice", personId: null }] : []),
      ...(roles.includes("orchestrator") ? [{ kind: "permission" }] : []),
    ],
  };
}

/** A requester who has since lost the role cannot clear their own card's hold. */
function mayAnswer({ roles }: Addressee): boolean {
  return permissionsOf(roles).includes("tend");
}
