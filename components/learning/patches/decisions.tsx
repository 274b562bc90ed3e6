import type { ReactNode } from "react";
import { toast } from "sonner";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import { useArmed } from "@/components/ui/use-armed";
import type { PatchView } from "@/lib/model/views/patches";
import { isOpen } from "./state";

interface DecisionProps {
  patch: PatchView;
  onDecided?: () => void;
}

/** What the viewer can do to a patch. A card's patches are approved with the card. */
export function PatchDecisions({ patch, onDecided }: DecisionProps): ReactNode {
  const reviews = useCan("review");
  const approves = useCan("approve");
  if (patch.status === "applied") return patch.obstacle === null && <Revert patch={patch.id} target={patch.target} />;
  if (!isOpen(patch)) return null;
  return (
    <>
      {reviews && <Decline patch={patch} onDecided={onDecided} />}
      {approves && patch.task_id === null && <Approve patch={patch} onDecided={onDecided} />}
    </>
  );
}

function Approve({ patch: { id, hash, target, obstacle }, onDecided }: DecisionProps): ReactNode {
  const perform = usePerform();
  const armed = useArmed(hash);
  async function approve(): Promise<void> {
    await perform("patches.approve", { patch: id, hash });
    toast.success(`Wrote ${target}`);
    onDecided?.();
  }
  return (
    <ActionButton look="primary" disabled={!armed || obstacle !== null} action={approve}>
      Approve
    </ActionButton>
  );
}

function Decline({ patch: { id, target, task_id }, onDecided }: DecisionProps): ReactNode {
  const perform = usePerform();
  return (
    <FormButton
      button={{ children: "Decline" }}
      title={`Decline the patch to ${target}`}
      description={`The file stays as it is.${task_id === null ? "" : " The card can still be approved without this patch."}`}
      verb="Decline"
      danger
      submit={async (values, key) => {
        await perform("patches.decline", { patch: id, reason: values.optional("reason") }, key);
        onDecided?.();
      }}
    >
      <TextArea name="reason" label="Reason" hint="Optional." rows={2} />
    </FormButton>
  );
}

export function Revert({ patch, target }: { patch: number; target: string }): ReactNode {
  const perform = usePerform();
  return (
    <FormButton
      button={{ children: "Revert" }}
      title={`Revert the patch to ${target}`}
      description="The file goes back to what it was before the patch. If the patch made the file, it is removed."
      verb="Revert"
      danger
      submit={async () => {
        await perform("patches.revert", { patch });
        toast.success(`Reverted ${target}`);
      }}
    />
  );
}
