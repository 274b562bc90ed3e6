import { type ReactNode, useEffect, useState } from "react";
import type { MoveForm } from "@/components/card/move-form";
import { MoveDialog } from "@/components/card/moves";
import { approve, reject, requestChanges } from "@/components/card/review-moves";
import { handoffInForce } from "@/components/card/shown";
import { claim, complete, requestReview } from "@/components/card/work-moves";
import { read } from "@/components/data/api";
import type { CardDetails } from "@/components/data/queries";
import { Link, ProgressBar } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { STATUS_LOOKS } from "@/components/ui/status";
import type { CardMove } from "@/lib/model/drops";
import { messageOf, Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { reviewPath } from "@/lib/model/paths";
import { changesSince, stageOf } from "@/lib/model/seen";
import type { CardFace } from "@/lib/model/views/card";
import { showRefusedMove } from "./refused";

/** On the board, the reviewer has not seen what they are approving. */
function approveUnseen(shown: CardDetails): MoveForm {
  const move = approve(shown);
  return {
    ...move,
    fields: (card) => (
      <>
        <Notice>
          The agent says: <bdi>{clip(handoffInForce(card)?.summary ?? "nothing.", 400)}</bdi>{" "}
          <Link href={reviewPath(card.task.id)} className="link">
            Read the evidence
          </Link>
        </Notice>
        {move.fields?.(card)}
      </>
    ),
  };
}

const FORMS: Record<Exclude<CardMove, "approve">, MoveForm> = {
  claim,
  complete,
  request_review: requestReview,
  request_changes: requestChanges,
  reject,
};

interface CardMoveDialogProps {
  face: CardFace;
  move: CardMove;
  /** The card is no longer as its face showed it. */
  onStale(): void;
  onClose(): void;
}

/** The card's own dialog, which needs more than its face holds. */
export function CardMoveDialog({ face, move, onStale, onClose }: CardMoveDialogProps): ReactNode {
  const { board, id } = face;
  // What is cached may be the card as it was a while ago. Once open, the dialog stays, with what was typed.
  const [card, setCard] = useState<CardDetails>();
  useEffect(() => {
    let wanted = true;
    const open = (details: CardDetails): void => {
      if (changesSince(stageOf(face), details.task).length === 0) setCard(details);
      else {
        onStale();
        const now = STATUS_LOOKS[details.task.status].label;
        throw new Refusal("conflict", `${id} has moved since you picked it up, and is now in ${now}.`);
      }
    };
    read("cards.show", { board, id })
      .then((details) => wanted && open(details))
      .catch((error: unknown) => {
        if (!wanted) return;
        showRefusedMove(board, messageOf(error));
        onClose();
      });
    return () => {
      wanted = false;
    };
  }, [face, board, id, onStale, onClose]);
  if (!card) return <ProgressBar />;
  return <MoveDialog move={move === "approve" ? approveUnseen(card) : FORMS[move]} card={card} onClose={onClose} />;
}
