import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { ActionButton, Button } from "@/components/ui/button";
import { FormButton, FormDialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import { Steady } from "@/components/ui/steady";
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
  // Kept here, so that a reason that is being typed stays on screen when someone else decides first.
  const [declining, setDeclining] = useState<PatchView>();
  const open = isOpen(patch);
  return (
    <>
      <Steady identity={`${patch.id} ${patch.hash} ${patch.status}`}>
        {patch.status === "applied" && patch.obstacle === null && <Revert patch={patch.id} target={patch.target} />}
        {open && reviews && (
          <Button aria-haspopup="dialog" onClick={() => setDeclining(patch)}>
            Decline
          </Button>
        )}
        {open && approves && patch.task_id === null && <Approve patch={patch} onDecided={onDecided} />}
      </Steady>
      {declining && <Decline patch={declining} onDecided={onDecided} onClose={() => setDeclining(undefined)} />}
    </>
  );
}

function Approve({ patch: { id, hash, target, obstacle }, onDecided }: DecisionProps): ReactNode {
  const perform = usePerform();
  async function approve(): Promise<void> {
    await perform("patches.approve", { patch: id, hash });
    toast.success(`Wrote ${target}`);
    onDecided?.();
  }
  return (
    <ActionButton look="primary" disabled={obstacle !== null} action={approve}>
      Approve
    </ActionButton>
  );
}

function Decline({
  patch: { id, target, task_id, status },
  onDecided,
  onClose,
}: DecisionProps & { onClose: () => void }): ReactNode {
  const perform = usePerform();
  return (
    <FormDialog
      draft={`decline-patch:${id}`}
      onClose={onClose}
      title={`Decline the patch to ${target}`}
      description={`The file stays as it is.${task_id === null ? "" : " The card can still be approved without this patch."}`}
      verb="Decline"
      danger
      submit={async (values, key) => {
        await perform("patches.decline", { patch: id, reason: values.optional("reason"), seen: { status } }, key);
        onDecided?.();
      }}
    >
      <TextArea name="reason" label="Reason" hint="Optional." rows={2} />
    </FormDialog>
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
      draft={false}
      seen={{ patch }}
      submit={async ({ seen }) => {
        await perform("patches.revert", { patch: Number(seen.patch), seen: { status: "applied" } });
        toast.success(`Reverted ${target}`);
      }}
    />
  );
}
