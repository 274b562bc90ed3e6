import type { ReactNode } from "react";
import type { Perform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import type { FormValues } from "@/components/ui/form-values";
import type { Standing } from "./standing";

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
  main?: (card: CardDetails, standing: Standing) => boolean;
  danger?: boolean;
  offered(card: CardDetails, standing: Standing): boolean;
  /** What will happen. */
  describe(card: CardDetails, standing: Standing): string;
  fields?(card: CardDetails, standing: Standing): ReactNode;
  submit(call: MoveCall, standing: Standing): Promise<unknown>;
}

export const always = (): boolean => true;

/** Makes a move fail if the run that the person saw has been replaced. */
export function runGuard({ task }: CardDetails): { run_id?: number } {
  return { run_id: task.current_run_id ?? undefined };
}
