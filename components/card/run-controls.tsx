import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { AssigneeField } from "@/components/shared/assignee-field";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import { isOffered, type MoveForm } from "./move-form";
import { MoveDialog } from "./moves";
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
      seen,
      reason: [`Run ${seen.current_run_id} was stopped`, values.optional("reason")].filter(Boolean).join(": "),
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
      seen,
      assignee: values.optional("assignee") ?? null,
      reclaim: true,
      reason: values.optional("reason"),
    }),
};

/** For a card's open run. The dialog lives in `useRunDialog`, since it must outlast a run that ends under it. */
export function RunControls({ card, onMove }: { card: CardDetails; onMove: (move: MoveForm) => void }): ReactNode {
  const perform = usePerform();
  const { id, current_run_id: runId } = card.task;
  const moves = [stop, reclaim, reassign].filter((move) => isOffered(move, card));
  const steers = card.moves.includes("comment") && !card.worked_by_caller;
  if (!steers && moves.length === 0) return null;
  return (
    <div className="flex flex-col gap-2.5 border-t px-3.5 py-2.5">
      {steers && (
        <Form
          after="reset"
          className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-2 *:[[role=alert]]:col-span-2"
          submit={(values, key) => perform("cards.comment", { id, body: values.text("body") }, key)}
        >
          <TextField
            name="body"
            label="Steering note"
            hideLabel
            placeholder="Steer this run with a note"
            hint="An agent gets it when it next uses one of Muster’s tools. The note then shows as read."
            data-card-key="s"
            required
          />
          <SubmitButton look="plain" className="md:h-8">
            Send
          </SubmitButton>
          <FormError />
        </Form>
      )}
      <div className="flex flex-wrap gap-2 empty:hidden">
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
    </div>
  );
}

export function useRunDialog(card: CardDetails): [ReactNode, (move: MoveForm) => void] {
  const [move, open] = useState<MoveForm | null>(null);
  return [move && <MoveDialog move={move} card={card} onClose={() => open(null)} />, open];
}
