import { Check } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { toast } from "sonner";
import type { MoveForm } from "@/components/card/move-form";
import { MoveDialog } from "@/components/card/moves";
import { decisionOn, reject, requestChanges, whatApprovalStarts } from "@/components/card/review-moves";
import { type Standing, useStanding } from "@/components/card/standing";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { ActionButton, Button } from "@/components/ui/button";
import { STATUS_LOOKS } from "@/components/ui/status";
import { firstLine } from "@/lib/model/format";

/** Long enough that the second half of a double click cannot approve the card that comes next. */
const ARMING_MS = 500;

export function DecisionBar({ card, moveOn }: { card: CardDetails; moveOn: () => void }): ReactNode {
  const standing = useStanding(card);
  const perform = usePerform();
  const [open, setOpen] = useState<MoveForm | null>(null);
  const decision = decisionOn(card);
  const [armedFor, setArmedFor] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedFor(decision.hash), ARMING_MS);
    return () => clearTimeout(timer);
  }, [decision.hash]);

  async function approve(): Promise<void> {
    await perform("cards.approve", decision);
    toast.success(`Approved “${firstLine(card.task.title, 60)}”`);
    moveOn();
  }

  return (
    <section aria-label="Decision" className="shrink-0 border-t bg-surface">
      <div className="mx-auto flex max-w-3xl gap-x-4 gap-y-2 px-4 py-2.5 max-lg:flex-col md:px-6 lg:items-center">
        <p className="wrap-anywhere flex-1 text-muted text-xs">{describe(card, standing)}</p>
        <div className="flex gap-2 *:max-lg:flex-1">
          {[reject, requestChanges]
            .filter((move) => move.offered(card, standing))
            .map((move) => (
              <Button key={move.label} look={move.danger ? "danger" : "plain"} onClick={() => setOpen(move)}>
                {move.label}
              </Button>
            ))}
          {standing.underReview && standing.approves && (
            <ActionButton look="primary" disabled={armedFor !== decision.hash} action={approve}>
              <Check /> Approve
            </ActionButton>
          )}
          {!standing.underReview && <Button onClick={moveOn}>Next</Button>}
        </div>
      </div>
      {open && <MoveDialog move={open} card={card} onClose={() => setOpen(null)} onMoved={moveOn} />}
    </section>
  );
}

function describe(card: CardDetails, { underReview, approves, can }: Standing): string {
  if (!underReview) return `This card is not in review now: it is in ${STATUS_LOOKS[card.task.status].label}.`;
  if (approves) return whatApprovalStarts(card);
  return can("approve")
    ? "You handed off work on this card, so another reviewer must approve it."
    : "Only a reviewer can decide this.";
}
