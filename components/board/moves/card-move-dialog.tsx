import { type ReactNode, useEffect, useState } from "react";
import type { MoveForm } from "@/components/card/move-form";
import { MoveDialog } from "@/components/card/moves";
import { approve, reject, requestChanges } from "@/components/card/review-moves";
import { handoffInForce } from "@/components/card/shown";
import { claim, complete, requestReview } from "@/components/card/work-moves";
import { useOperation } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { Link, ProgressBar } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { CardMove } from "@/lib/model/drops";
import { clip } from "@/lib/model/format";
import { reviewPath } from "@/lib/model/paths";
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

/** The card's own dialog, which needs more than its face holds. */
export function CardMoveDialog({
  face,
  move,
  onClose,
}: {
  face: CardFace;
  move: CardMove;
  onClose(): void;
}): ReactNode {
  const { data, error, isFetching } = useOperation("cards.show", { board: face.board, id: face.id });
  useEffect(() => {
    if (!error) return;
    showRefusedMove(face.board, error.message);
    onClose();
  }, [error, face.board, onClose]);
  // What is cached may be the card as it was a while ago. Once open, the dialog stays, with what was typed.
  const [card, setCard] = useState<CardDetails>();
  if (!card && data && !isFetching) setCard(data);
  if (!card) return <ProgressBar />;
  return <MoveDialog move={move === "approve" ? approveUnseen(card) : FORMS[move]} card={card} onClose={onClose} />;
}
