import { Pause, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan, useMe } from "@/components/data/session";
import { ActionButton, Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Options, SelectField, TextField } from "@/components/ui/fields";
import { Steady } from "@/components/ui/steady";
import type { Input } from "@/lib/api/operations/types";
import type { PauseView } from "@/lib/model/views/fleet";

const WAYS = { drain: "Let it finish (drain)", stop: "Stop it now, and queue its cards again" };

/** `what` completes "Pause …". */
export function PauseButton({
  scope,
  what,
  pause,
  pausesOnly,
}: {
  scope: Input<"fleet.resume">;
  what: string;
  pause: PauseView;
  /** Something else on the page offers to resume. */
  pausesOnly?: boolean;
}): ReactNode {
  const perform = usePerform();
  const { boards } = useMe();
  const [asking, setAsking] = useState(false);
  if (!useCan("route") || (boards !== null && !scope.board)) return null;
  // The dialog stays open even if someone else pauses meanwhile.
  return (
    <>
      <Steady identity={JSON.stringify([scope, pause])}>
        {pause ? (
          !pausesOnly && (
            <ActionButton
              aria-label={`Resume ${what}`}
              action={() => perform("fleet.resume", { ...scope, seen: { pause } })}
            >
              <Play /> Resume
            </ActionButton>
          )
        ) : (
          <Button
            look={scope.all ? "plain" : "quiet"}
            aria-label={`Pause ${what}`}
            aria-haspopup="dialog"
            onClick={() => setAsking(true)}
          >
            <Pause /> Pause{scope.all && ` ${what}`}
          </Button>
        )}
      </Steady>
      {asking && <PauseDialog scope={scope} what={what} onClose={() => setAsking(false)} />}
    </>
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
      draft={`pause:${JSON.stringify(scope)}`}
      seen={{ pause: null }}
      submit={(values, key) =>
        perform(
          "fleet.pause",
          { ...scope, reason: values.optional("reason"), now: values.text("now") === "stop", seen: values.seen },
          key,
        )
      }
    >
      <TextField name="reason" label="Reason" hint="Optional. Waiting cards show it." />
      <SelectField name="now" label="Work that is under way">
        <Options of={WAYS} />
      </SelectField>
    </FormDialog>
  );
}
