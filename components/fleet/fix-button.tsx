import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { AssigneeField } from "@/components/shared/assignee-field";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import { Command } from "@/components/ui/layout";
import type { Input } from "@/lib/api/operations/types";
import type { Seen } from "@/lib/model/seen";
import type { FixView } from "@/lib/model/views/diagnostics";

const TEXT_LABELS = { reason: "What its worker should know", body: "Note", summary: "Summary" };

/** `subject` names the card in the dialog. */
export function FixButton({ fix, subject }: { fix: FixView; subject: string }): ReactNode {
  const perform = usePerform();
  const { operation, label, payload, asks } = fix;
  const mayLand = useCan("approve") && operation === "cards.land";
  const allowed = useCan(operation === "cards.comment" ? "comment" : "route") || mayLand;
  if (operation === null) {
    return (
      <span className="text-muted text-xs">
        {label} on the server: <Command>{fix.command}</Command>
      </span>
    );
  }
  if (!allowed) return null;
  const apply = (answer: object = {}, key?: string): Promise<unknown> =>
    perform(operation, { ...payload, ...answer } as Input<typeof operation>, key);
  const look = fix.suggested ? "plain" : "quiet";
  const cancels = operation === "cards.archive";
  if (asks === null && !cancels) {
    return (
      <ActionButton look={look} action={apply}>
        {label}
      </ActionButton>
    );
  }
  return (
    <FormButton
      button={{ look, children: label }}
      title={label}
      description={cancels ? `${subject} is archived unfinished. This cannot be undone.` : subject}
      verb={label}
      danger={cancels}
      draft={`fix:${fix.command}`}
      seen={payload.seen as Seen | undefined}
      submit={(values, key) =>
        apply({ ...(asks && { [asks]: values.text(asks) }), ...("seen" in payload && { seen: values.seen }) }, key)
      }
    >
      {asks === "assignee" && (
        <AssigneeField name={asks} label="Assignee" nobody="Choose a lane or a person" required />
      )}
      {asks && asks !== "assignee" && <TextArea name={asks} label={TEXT_LABELS[asks]} required markdown />}
    </FormButton>
  );
}
