import { Archive, ArchiveRestore, Pencil, Square } from "lucide-react";
import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import type { ConversationView } from "@/lib/model/views/conversations";

interface Props {
  conversation: ConversationView;
}

export function StopButton({ conversation: { id, mine, state } }: Props): ReactNode {
  const perform = usePerform();
  if (!(useCan("route") || mine) || state === "idle") return null;
  return (
    <ActionButton action={() => perform("conversations.stop", { conversation: id })}>
      <Square /> Stop
    </ActionButton>
  );
}

export function RenameButton({ conversation: { id, mine, title } }: Props): ReactNode {
  const perform = usePerform();
  if (!mine) return null;
  return (
    <FormButton
      button={{ look: "quiet", "aria-label": "Rename", title: "Rename", children: <Pencil /> }}
      title="Rename the conversation"
      description="The title shows in the list and in the history of runs."
      verb="Rename"
      submit={(values) => perform("conversations.update", { conversation: id, title: values.text("title") })}
    >
      <TextField name="title" label="Title" defaultValue={title} required />
    </FormButton>
  );
}

export function ArchiveButton({ conversation: { id, mine, archived } }: Props): ReactNode {
  const perform = usePerform();
  if (!(useCan("route") || mine)) return null;
  const toggle = (): Promise<unknown> => perform("conversations.update", { conversation: id, archived: !archived });
  if (archived) {
    return (
      <ActionButton look="quiet" aria-label="Restore" title="Restore" action={toggle}>
        <ArchiveRestore />
      </ActionButton>
    );
  }
  return (
    <FormButton
      button={{ look: "quiet", "aria-label": "Archive", title: "Archive", children: <Archive /> }}
      title="Archive the conversation?"
      description="It stops working, and so do its goal, heartbeat and loop. The transcript stays, and you can restore it."
      verb="Archive"
      submit={toggle}
    />
  );
}
