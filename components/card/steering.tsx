import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { TextField } from "@/components/ui/fields";
import { DiscardButton, Form, FormError, SubmitButton } from "@/components/ui/form";
import { useDraftSeen } from "@/components/ui/use-form-draft";

interface Steering {
  /** The run that a note is being written for. It keeps its box, even once it has ended. */
  held: number | undefined;
  boxFor(runId: number): ReactNode;
}

export function useSteering(card: CardDetails): Steering {
  const { id, current_run_id } = card.task;
  const draft = `steer:${id}`;
  const drafted = useDraftSeen(draft)?.current_run_id as number | undefined;
  const [focused, setFocused] = useState<number>();
  const held = drafted ?? focused;
  const steers = card.moves.includes("comment") && !card.worked_by_caller;
  const steered = held ?? (steers ? current_run_id : null);
  return {
    held,
    boxFor: (runId) => runId === steered && <SteeringBox {...{ card, runId, draft }} onFocused={setFocused} />,
  };
}

interface SteeringBoxProps {
  card: CardDetails;
  runId: number;
  draft: string;
  onFocused(runId: number | undefined): void;
}

function SteeringBox({ card: { task }, runId, draft, onFocused }: SteeringBoxProps): ReactNode {
  const perform = usePerform();
  const ended = runId !== task.current_run_id;
  const reader = task.current_run_id === null ? "stays on the card as a comment" : `goes to run ${task.current_run_id}`;
  return (
    <Form
      after="reset"
      draft={draft}
      seen={{ current_run_id: runId }}
      className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-2 border-t px-3.5 py-2.5 *:[[role=alert]]:col-span-2"
      onFocus={() => onFocused(runId)}
      onBlur={({ currentTarget, relatedTarget }) => {
        // A window that loses the focus gives it back to the same field.
        if (document.hasFocus() && !currentTarget.contains(relatedTarget)) onFocused(undefined);
      }}
      submit={(values, key) =>
        perform("cards.comment", { id: task.id, body: values.text("body"), seen: values.seen }, key)
      }
    >
      <TextField
        name="body"
        label="Steering note"
        hideLabel
        placeholder="Steer this run with a note"
        hint={
          ended
            ? `Run ${runId} has ended. A note that you send all the same ${reader}.`
            : "An agent gets it when it next uses one of Muster’s tools. The note then shows as read."
        }
        data-card-key="s"
        required
      />
      <div className="flex gap-2 max-md:flex-col">
        {ended && (
          <DiscardButton look="quiet" className="max-md:order-last md:h-8" onClick={() => onFocused(undefined)}>
            Discard
          </DiscardButton>
        )}
        <SubmitButton look="plain" className="md:h-8">
          Send
        </SubmitButton>
      </div>
      <FormError />
    </Form>
  );
}
