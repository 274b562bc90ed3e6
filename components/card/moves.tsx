import { Ellipsis } from "lucide-react";
import { type ReactNode, useState } from "react";
import { port } from "@/components/card/transfer/port";
import { useHasDraft } from "@/components/data/drafts";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useLineComments } from "@/components/shared/line-comments/drafts";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import type { Submit } from "@/components/ui/form";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Steady } from "@/components/ui/steady";
import type { CardVerb } from "@/lib/model/moves";
import { pick, stageOf } from "@/lib/model/seen";
import type { Status } from "@/lib/model/statuses";
import { override, pauseGoal, takeOver } from "./check-moves";
import { archive, block, promote, schedule, unblock } from "./hold-moves";
import { land, revert } from "./landing-moves";
import { isOffered, type MoveForm } from "./move-form";
import { inPlainWords, PLAIN } from "./plain-words";
import { reopenDone } from "./reopen-move";
import { approve, approveWithoutLanding, isLanding, reject, reopen, requestChanges } from "./review-moves";
import { RUN_MOVES } from "./run-controls";
import { claim, complete, reclaim, requestReview } from "./work-moves";

const MOVES = [
  requestChanges,
  approveWithoutLanding,
  unblock,
  promote,
  claim,
  complete,
  requestReview,
  block,
  schedule,
  reclaim,
  pauseGoal,
  takeOver,
  override,
  reopen,
  reopenDone,
  revert,
  port,
  reject,
  archive,
];

export function Moves({ card }: { card: CardDetails }): ReactNode {
  const [open, setOpen] = useState<MoveForm | null>(null);
  const offered = [approve(card), land(card), ...MOVES]
    .filter((move) => isOffered(move, card))
    .map((move) => inPlainWords(move, card));
  const few = !isLanding(card) && offered.filter((move) => move !== port).length <= 2;
  const main = offered.filter((move) => move !== port && (few || move === revert || move.main?.(card)));
  const rest = offered.filter((move) => !main.includes(move));
  const within = [...offered, ...RUN_MOVES.filter((move) => card.task.status === "running" && isOffered(move, card))];
  const lapsed = [...new Set([approve(card), ...MOVES, ...PLAIN.values(), ...RUN_MOVES])].filter(
    (move) => !within.some(({ label }) => label === move.label),
  );
  const more = (
    <Button>
      <Ellipsis /> More
    </Button>
  );
  return (
    <div className="mt-1 flex flex-wrap gap-2 empty:hidden">
      <Steady identity={JSON.stringify([stageOf(card.task), offered.map((move) => move.label)])}>
        {main.map((move, place) => (
          <Button
            key={move.label}
            look={place === 0 && move !== reclaim && move.main?.(card) ? "primary" : "plain"}
            onClick={() => setOpen(move)}
          >
            {move.label}
          </Button>
        ))}
        {rest.length > 0 && (
          <Menu trigger={more} align="start">
            {rest.map((move) => (
              <MenuItem key={move.label} onSelect={() => setOpen(move)}>
                <span className={move.danger ? "text-danger" : undefined}>{move.label}</span>
              </MenuItem>
            ))}
          </Menu>
        )}
      </Steady>
      {lapsed.map((move) => (
        <Unsent key={move.label} move={move} card={card} onOpen={() => setOpen(move)} />
      ))}
      <Obstacle card={card} />
      {open && <MoveDialog move={open} card={card} onClose={() => setOpen(null)} />}
    </div>
  );
}

function draftOf(move: MoveForm, { task }: CardDetails): string {
  return `move:${move.label}:${task.id}`;
}

/** The way to what was typed for a move that the card no longer offers. */
function Unsent({ move, card, onOpen }: { move: MoveForm; card: CardDetails; onOpen(): void }): ReactNode {
  return (
    useHasDraft(draftOf(move, card)) && (
      <Button look="quiet" onClick={onOpen}>
        Your draft for “{move.label}”
      </Button>
    )
  );
}

/** Says why the card's next step is missing, if the viewer could otherwise take it. */
function Obstacle({ card: { task, refusals } }: { card: CardDetails }): ReactNode {
  const next: Partial<Record<Status, CardVerb>> = { ready: "complete", review: "approve", done: "land" };
  const verb = task.landing === "queued" ? undefined : next[task.status];
  const refusal = verb && refusals[verb];
  return refusal?.code === "conflict" && <p className="wrap-anywhere basis-full text-muted">{refusal.message}</p>;
}

interface MoveDialogProps {
  move: MoveForm;
  card: CardDetails;
  onClose: () => void;
  onMoved?: () => void;
}

/** Acts on the card as it was when the dialog opened. If it has moved since, the refusal says so and the text stays. */
export function MoveDialog({ move, card: current, onClose, onMoved }: MoveDialogProps): ReactNode {
  const [card] = useState(current);
  const perform = usePerform();
  const lineComments = useLineComments(card.task.id);
  const submit: Submit = (values, key) =>
    move
      .submit({
        card,
        id: card.task.id,
        seen: values.seen,
        values,
        lineComments,
        perform: (name, input) => perform(name, input, key),
      })
      .then(onMoved);
  return (
    <FormDialog
      title={move.label}
      description={move.describe(card)}
      verb={move.label}
      danger={move.danger}
      draft={draftOf(move, card)}
      seen={{ ...stageOf(current.task), ...pick(current.task, move.about ?? []) }}
      submit={submit}
      onClose={onClose}
    >
      {move.fields?.(card, current)}
    </FormDialog>
  );
}
