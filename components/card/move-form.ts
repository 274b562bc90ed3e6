import type { ReactNode } from "react";
import type { Perform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import type { FormValues } from "@/components/ui/form-values";
import type { CardVerb } from "@/lib/model/moves";

export interface MoveCall {
  card: CardDetails;
  /** The card's id. */
  id: string;
  values: FormValues;
  perform: Perform;
}

/** One move, as a person makes it: when it is offered, what it asks for, and the operation that it calls. */
export interface MoveForm {
  label: string;
  /** A main move is a button, and the rest are in a menu. */
  main?: (card: CardDetails) => boolean;
  danger?: boolean;
  /** The server says whether the viewer may use this verb. */
  verb: CardVerb;
  /** Leaves out an allowed move where another does the same, or where its words would not fit. */
  fits?(card: CardDetails): boolean;
  /** What will happen. */
  describe(card: CardDetails): string;
  fields?(card: CardDetails): ReactNode;
  submit(call: MoveCall): Promise<unknown>;
}

export function isOffered(move: MoveForm, card: CardDetails): boolean {
  return card.moves.includes(move.verb) && (move.fits?.(card) ?? true);
}

export const always = (): boolean => true;

/** Makes a move fail if the run that the person saw has been replaced. */
export function runGuard({ task }: CardDetails): { run_id?: number } {
  return { run_id: task.current_run_id ?? undefined };
}
