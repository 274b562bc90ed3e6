import { Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan, useMe } from "@/components/data/session";
import { ActionButton } from "@/components/ui/button";
import { DialogButton, FormDialog } from "@/components/ui/dialog";
import { Options, SelectField, TextField } from "@/components/ui/fields";
import type { Input } from "@/lib/api/operations/types";
import type { PauseView } from "@/lib/model/views/fleet";

const WAYS = { drain: "Let it finish (drain)", stop: "Stop it now, and queue its cards again" };

/** `what` completes "Pause …". */
export function PauseButton({
  scope,
  what,
  pause,
}: {
  scope: Input<"fleet.resume">;
  what: string;
  pause: PauseView;
}): ReactNode {
  const perform = usePerform();
  const { boards } = useMe();
  if (!useCan("route") || (boards !== null && !scope.board)) return null;
  if (pause) {
    return (
      <ActionButton aria-label={`Resume ${what}`} action={() => perform("fleet.resume", scope)}>
        <Play /> Resume
      </ActionButton>
    );
  }
  const label = (
    <>
      <Pause /> Pause{scope.all && ` ${what}`}
    </>
  );
  return (
    <DialogButton
      look={scope.all ? "plain" : "quiet"}
      aria-label={`Pause ${what}`}
      dialog={(onClose) => <PauseDialog scope={scope} what={what} onClose={onClose} />}
    >
      {label}
    </DialogButton>
  );
}

export function PauseDialog({
  scope,
  what,
  onClose,
}: {
  scope: Input<"fleet.resume">;
  what: string;
  onClose: () => void;
}): ReactNode {
  const perform = usePerform();
  return (
    <FormDialog
      onClose={onClose}
      title={`Pause ${what}`}
      description="Nothing new starts until someone resumes it."
      verb="Pause"
      submit={(values) =>
        perform("fleet.pause", { ...scope, reason: values.optional("reason"), now: values.text("now") === "stop" })
      }
    >
      <TextField name="reason" label="Reason" hint="Optional. Waiting cards show it." />
      <SelectField name="now" label="Work that is under way">
        <Options of={WAYS} />
      </SelectField>
    </FormDialog>
  );
}
