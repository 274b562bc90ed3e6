import { Ellipsis } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { block } from "@/components/card/hold-moves";
import { followLanding } from "@/components/card/landing-news";
import { isOffered, type MoveForm } from "@/components/card/move-form";
import { MoveDialog } from "@/components/card/moves";
import {
  approve,
  approveWithoutLanding,
  decisionOn,
  isLanding,
  reject,
  requestChanges,
  whatApprovalDoes,
} from "@/components/card/review-moves";
import { useShown } from "@/components/card/shown";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { obstacleAmong } from "@/components/learning/patches/state";
import { isWritten, useDrafts } from "@/components/shared/line-comments/drafts";
import { Button, type ButtonProps, showRefusal } from "@/components/ui/button";
import { Key, useKey } from "@/components/ui/keys";
import { Menu, MenuItem } from "@/components/ui/menu";
import { STATUS_LOOKS } from "@/components/ui/status";
import { useArmed } from "@/components/ui/use-armed";
import { firstLine } from "@/lib/model/format";
import { Bar } from "./bar";

const WITH_DIALOG: [string, MoveForm][] = [
  ["r", reject],
  ["b", block],
  ["c", requestChanges],
  ["w", approveWithoutLanding],
];

export function DecisionBar({ card, moveOn }: { card: CardDetails; moveOn: () => void }): ReactNode {
  const perform = usePerform();
  const [open, setOpen] = useState<MoveForm | null>(null);
  const { shown, outdated } = useShown(card);
  const drafts = useDrafts(card.task.id);
  const unsent = drafts.filter(isWritten).length;
  const [busy, setBusy] = useState(false);
  const armed = useArmed(shown?.hash);
  const approval = approve(card);
  const lands = card.destination !== null;
  const undecided = card.under_review && !isLanding(card);

  function approveNow(): void {
    // With a comment box open, a key that missed the box must not approve.
    if (drafts.length > 0) setOpen(approval);
    else if (!busy) {
      setBusy(true);
      perform("cards.approve", { ...decisionOn(card), merge: lands, method: card.destination?.method, wait: false })
        .then((approved) => {
          if (approved.landing === "queued") followLanding(approved);
          else toast.success(`Approved “${firstLine(card.task.title, 60)}”`);
          moveOn();
        }, showRefusal)
        .finally(() => setBusy(false));
    }
  }

  const offered = WITH_DIALOG.filter(([, move]) => undecided && isOffered(move, card));
  const approves = isOffered(approval, card);
  // The viewer is one who may approve, but something about the card stands in the way.
  const mustWait = undecided && card.refusals.approve?.code === "conflict";
  useKey("m", () => setOpen(approval), approves && lands);
  // A phone has room for one row: the two usual answers, and a menu of the rest.
  const rare = offered.map(([, move]) => move).filter((move) => move !== requestChanges);
  const more = (
    <Button aria-label="More decisions" className="md:hidden">
      <Ellipsis />
    </Button>
  );

  return (
    <Bar says={describe(card, outdated)}>
      {rare.length > 0 && (
        <Menu trigger={more} align="start">
          {rare.map((move) => (
            <MenuItem key={move.label} onSelect={() => setOpen(move)}>
              <span className={move.danger ? "text-danger" : undefined}>{move.label}</span>
            </MenuItem>
          ))}
        </Menu>
      )}
      {offered.map(([key, move]) => (
        <KeyButton
          key={key}
          shortcut={key}
          className={rare.includes(move) ? "max-md:hidden" : "max-md:flex-1"}
          look={move.danger ? "danger" : "plain"}
          press={() => setOpen(move)}
        >
          {move.label}
          {move === requestChanges && unsent > 0 && ` (${unsent})`}
        </KeyButton>
      ))}
      {(approves || mustWait) && (
        <KeyButton
          shortcut="a"
          className={lands ? "max-md:basis-full" : "max-md:flex-1"}
          look="primary"
          busy={busy}
          disabled={!armed || mustWait || obstacleAmong(card.patches) !== null}
          press={approveNow}
        >
          {approval.label}
        </KeyButton>
      )}
      {!undecided && (
        <Button className="max-md:flex-1" onClick={moveOn}>
          Next
        </Button>
      )}
      {open && <MoveDialog move={open} card={card} onClose={() => setOpen(null)} onMoved={moveOn} />}
    </Bar>
  );
}

function KeyButton({
  shortcut,
  press,
  children,
  ...button
}: ButtonProps & { shortcut: string; press: () => void }): ReactNode {
  useKey(shortcut, press, !button.disabled);
  return (
    <Button aria-keyshortcuts={shortcut} onClick={press} {...button}>
      {children} <Key>{shortcut}</Key>
    </Button>
  );
}

function describe(card: CardDetails, outdated: boolean): ReactNode {
  if (!card.under_review) return `This card is not in review now: it is in ${STATUS_LOOKS[card.task.status].label}.`;
  if (isLanding(card)) return "This card has been approved. It is done once its work has landed.";
  if (outdated) return <span className="text-warn">There is a newer hand-off. Look at it before you decide.</span>;
  const refusal = card.refusals.approve;
  if (!refusal || refusal.code === "conflict") {
    const obstacle = obstacleAmong(card.patches) ?? refusal?.message;
    return obstacle ? <span className="text-warn">{obstacle}</span> : whatApprovalDoes(card);
  }
  if (!card.moves.includes("request_changes")) return "Only a reviewer can decide this.";
  return card.submitted_by_caller
    ? "You handed off work on this card, so another reviewer must approve it."
    : refusal.message;
}
