import type { CardDetails } from "@/components/data/queries";

/**
 * Whether to show the forms that change a card's goal and checks. The server refuses such a change while a hand-off is
 * judged, which happens after each turn of a goal. The forms stay meanwhile, so that they keep what is being typed.
 */
export function showsCheckForms({ task, moves, under_review }: CardDetails): boolean {
  const atWork = task.status === "running" && !under_review;
  return !task.reference && moves.includes(atWork ? "edit" : "set_checks");
}
