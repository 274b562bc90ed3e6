import type { ReactNode } from "react";
import type { Perform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import type { LineComments } from "@/components/shared/line-comments/drafts";
import type { FormValues } from "@/components/ui/form-values";
import type { CardVerb } from "@/lib/model/moves";
import type { Seen } from "@/lib/model/seen";
import type { CardView } from "@/lib/model/views/card";

export interface MoveCall {
  card: CardDetails;
  /** The card's id. */
  id: string;
  /** Where the card stood when the dialog opened, or its draft was begun. */
  seen: Seen;
  values: FormValues;
  /** Those that the person has not sent. */
  lineComments: LineComments;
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
  /** What else the move is about, besides where the card stands. */
  about?: (keyof CardView)[];
  /** What will happen. */
  describe(card: CardDetails): string;
  /** `card` is as it was when the dialog opened. */
  fields?(card: CardDetails, now?: CardDetails): ReactNode;
  submit(call: MoveCall): Promise<unknown>;
}

export function isOffered(move: MoveForm, card: CardDetails): boolean {
  return card.moves.includes(move.verb) && (move.fits?.(card) ?? true);
}

export const always = (): boolean => true;

/** A control of a run is sent for a running card or not at all, however often it is pressed. */
export function ofRun(seen: Seen): Seen {
  return { ...seen, status: "running" };
}
