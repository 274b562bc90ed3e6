import { Archive, ArchiveRestore, Pencil, Square } from "lucide-react";
import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Steady } from "@/components/ui/steady";
import { identityOf } from "@/lib/model/conversation-facts";
import { REPEATERS } from "@/lib/model/conversations";
import type { ConversationView } from "@/lib/model/views/conversations";

interface Props {
  conversation: ConversationView;
}

export function StopButton({ conversation: { id, mine, state, turn_id } }: Props): ReactNode {
  const perform = usePerform();
  if (!(useCan("route") || mine) || state === "idle") return null;
  return (
    <Steady identity={String(turn_id)}>
      <ActionButton action={() => perform("conversations.stop", { conversation: id, seen: { turn_id } })}>
        <Square /> Stop
      </ActionButton>
    </Steady>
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
      draft={`conversation-title:${id}`}
      seen={{ title }}
      submit={(values) =>
        perform("conversations.update", { conversation: id, ...values.edits({ title: values.text("title") }) })
      }
    >
      <TextField name="title" label="Title" defaultValue={title} required />
    </FormButton>
  );
}

export function ArchiveButton({ conversation }: Props): ReactNode {
  const { id, mine, archived } = conversation;
  const perform = usePerform();
  if (!(useCan("route") || mine)) return null;
  const restore = (): Promise<unknown> =>
    perform("conversations.update", { conversation: id, archived: false, seen: { archived } });
  const running = Object.assign({}, ...REPEATERS.map((name) => identityOf(conversation, name)));
  return (
    <Steady identity={String(archived)}>
      {archived ? (
        <ActionButton look="quiet" aria-label="Restore" title="Restore" action={restore}>
          <ArchiveRestore />
        </ActionButton>
      ) : (
        <FormButton
          button={{ look: "quiet", "aria-label": "Archive", title: "Archive", children: <Archive /> }}
          title="Archive the conversation?"
          description="It stops working, and so do its goal, heartbeat and loop. The transcript stays, and you can restore it."
          verb="Archive"
          draft={false}
          seen={{ archived, ...running }}
          submit={({ seen }) => perform("conversations.update", { conversation: id, archived: true, seen })}
        />
      )}
    </Steady>
  );
}
