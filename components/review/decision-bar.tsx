import { Ellipsis } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { block } from "@/components/card/hold-moves";
import { followLanding } from "@/components/card/landing-news";
import { isOffered, type MoveForm } from "@/components/card/move-form";
import { MoveDialog } from "@/components/card/moves";
import {
  ASKED,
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
import { isWritten, useLineComments } from "@/components/shared/line-comments/drafts";
import { Button, type ButtonProps, showRefusal } from "@/components/ui/button";
import { Key, useKey } from "@/components/ui/keys";
import { Menu, MenuItem } from "@/components/ui/menu";
import { STATUS_LOOKS } from "@/components/ui/status";
import { Steady, useSettling } from "@/components/ui/steady";
import { firstLine } from "@/lib/model/format";
import { changesSince, fieldLabel, pick } from "@/lib/model/seen";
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
  const drafts = useLineComments(card.task.id).all;
  const unsent = drafts.filter(isWritten).length;
  const [busy, setBusy] = useState(false);
  // The card's text changes in place, perhaps far above the part of the diff that is being read.
  const [read, setRead] = useState(() => pick(card.task, ASKED));
  const unread = changesSince(read, card.task).map(({ field }) => fieldLabel(field));
  const approval = approve(card);
  const lands = card.destination !== null;
  const undecided = card.under_review && !isLanding(card);

  function approveNow(): void {
    // With a comment box open, a key that missed the box must not approve.
    if (drafts.length > 0) setOpen(approval);
    else if (!busy) {
      setBusy(true);
      perform("cards.approve", {
        ...decisionOn(card),
        seen: read,
        merge: lands,
        method: card.destination?.method,
        wait: false,
      })
        .then((approved) => {
          if (approved.landing === "queued") followLanding(approved);
          else toast.success(`Approved “${firstLine(card.task.title, 60)}”`);
          moveOn();
        }, showRefusal)
        .finally(() => setBusy(false));
    }
  }

  const offered = WITH_DIALOG.filter(
    ([, move]) => undecided && isOffered(move, card) && (move.verb !== "approve" || unread.length === 0),
  );
  const approves = isOffered(approval, card) && unread.length === 0;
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
    <Bar says={describe(card, outdated, unread)}>
      <Steady identity={JSON.stringify([shown?.hash, undecided, approval.label, unread])}>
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
            disabled={mustWait || obstacleAmong(card.patches) !== null}
            press={approveNow}
          >
            {approval.label}
          </KeyButton>
        )}
        {undecided && unread.length > 0 && (
          <Button className="max-md:flex-1" onClick={() => setRead(pick(card.task, ASKED))}>
            I have read the change
          </Button>
        )}
        {!undecided && (
          <Button className="max-md:flex-1" onClick={moveOn}>
            Next
          </Button>
        )}
      </Steady>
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
  const settling = useSettling();
  useKey(shortcut, press, !button.disabled && !settling);
  return (
    <Button aria-keyshortcuts={shortcut} onClick={press} {...button}>
      {children} <Key>{shortcut}</Key>
    </Button>
  );
}

function describe(card: CardDetails, outdated: boolean, unread: string[]): ReactNode {
  if (!card.under_review) return `This card is not in review now: it is in ${STATUS_LOOKS[card.task.status].label}.`;
  if (isLanding(card)) return "This card has been approved. It is done once its work has landed.";
  if (outdated) return <span className="text-warn">There is a newer hand-off. Look at it before you decide.</span>;
  if (unread.length > 0)
    return <span className="text-warn">The card’s {unread.join(" and ")} changed while this page was open.</span>;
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
