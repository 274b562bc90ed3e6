import type { CardDetails } from "@/components/data/queries";
import { archive, unblock } from "./hold-moves";
import type { MoveForm } from "./move-form";

export const PLAIN = new Map<MoveForm, MoveForm>([
  [unblock, { ...unblock, label: "Answer", describe: () => "Work on your request goes on, with your answer in hand." }],
  [
    archive,
    { ...archive, label: "Cancel request", describe: () => "Work on your request stops for good. Its history stays." },
  ],
]);

/** Someone who asked for the work, and does not run the board. */
export function isOnlyRequester({ requested_by_caller, moves, refusals }: CardDetails): boolean {
  return requested_by_caller && !moves.includes("reassign") && refusals.reassign?.code !== "conflict";
}

export function inPlainWords(move: MoveForm, card: CardDetails): MoveForm {
  return (isOnlyRequester(card) && card.task.status !== "done" && PLAIN.get(move)) || move;
}
