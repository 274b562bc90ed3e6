import type { ReactNode } from "react";
import type { CardDetails } from "@/components/data/queries";
import { AssigneeField } from "@/components/shared/assignee-field";
import { Button } from "@/components/ui/button";
import { Steady } from "@/components/ui/steady";
import { isOffered, type MoveForm, ofRun } from "./move-form";
import { OptionalReason, reclaim } from "./work-moves";

const stop: MoveForm = {
  label: "Stop",
  danger: true,
  verb: "block",
  fits: ({ worked_by_caller }) => !worked_by_caller,
  describe: () => "The run ends, and the card is held. Nothing starts on it until an orchestrator unblocks it.",
  fields: () => <OptionalReason />,
  submit: ({ id, seen, values, perform }) =>
    perform("cards.block", {
      id,
      seen: ofRun(seen),
      reason: [`Run ${seen.current_run_id} was stopped`, values.optional("reason")].filter(Boolean).join(": "),
      // It asks nothing, so nobody need answer to release it.
      kind: "transient",
      clearer: "orchestrator",
    }),
};

const reassign: MoveForm = {
  label: "Reassign",
  verb: "reassign",
  about: ["assignee"],
  describe: () => "The worker is stopped, and the card is queued for whoever you pick.",
  fields: ({ task }) => (
    <>
      <AssigneeField name="assignee" label="Assignee" nobody="Nobody" current={task.assignee} />
      <OptionalReason />
    </>
  ),
  submit: ({ id, seen, values, perform }) =>
    perform("cards.reassign", {
      id,
      seen: ofRun(seen),
      assignee: values.optional("assignee") ?? null,
      reclaim: true,
      reason: values.optional("reason"),
    }),
};

export const RUN_MOVES = [stop, reclaim, reassign];

/** For a card's open run. Its dialog is opened elsewhere, since that must outlast a run that ends under it. */
export function RunControls({ card, onMove }: { card: CardDetails; onMove: (move: MoveForm) => void }): ReactNode {
  const runId = card.task.current_run_id;
  const moves = RUN_MOVES.filter((move) => isOffered(move, card));
  if (moves.length === 0) return null;
  return (
    <Steady identity={`${runId}`}>
      <div className="flex flex-wrap gap-2 border-t px-3.5 py-2.5">
        {moves.map((move) => (
          <Button
            key={move.label}
            look={move.danger ? "danger" : "plain"}
            aria-label={`${move.label} run ${runId}`}
            onClick={() => onMove(move)}
          >
            {move.label}
          </Button>
        ))}
      </div>
    </Steady>
  );
}
