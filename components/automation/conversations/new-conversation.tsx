import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan, useFleet } from "@/components/data/session";
import { BoardField } from "@/components/shared/board-field";
import { buttonClass, type Look } from "@/components/ui/button-class";
import { FormButton } from "@/components/ui/dialog";
import { FieldRow, MoreOptions, SelectField, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { conversationPath } from "@/lib/model/conversations";
import { firstLine } from "@/lib/model/format";

export function NewConversation({ label, look }: { label: string; look?: Look }): ReactNode {
  const perform = usePerform();
  const router = useRouter();
  const lanes = useFleet().lanes.filter(({ kind }) => kind !== "manual");
  const mayRoute = useCan("route");
  if (!useCan("create")) return null;
  if (lanes.length === 0) {
    return (
      <Link href="/settings/lanes" className={buttonClass(look)}>
        Add a lane
      </Link>
    );
  }
  const submit: Submit = async (values, key) => {
    const input = {
      board: values.text("board"),
      lane: values.text("lane"),
      title: values.optional("title"),
      workdir: values.optional("workdir"),
      model: values.optional("model"),
    };
    router.push(conversationPath((await perform("conversations.create", input, key)).id));
  };
  const children = (
    <>
      <Plus /> {label}
    </>
  );
  return (
    <FormButton
      button={{ look, children }}
      title="New conversation"
      description="Everyone on the board can read it. Only you can speak in it."
      verb="Start"
      draft="conversation:new"
      submit={submit}
    >
      <SelectField name="lane" label="Lane">
        {lanes.map(({ name, description }) => (
          <option key={name} value={name}>
            {description ? `${name}: ${firstLine(description, 60)}` : name}
          </option>
        ))}
      </SelectField>
      <BoardField />
      <TextField name="title" label="Title" placeholder="Optional" />
      {mayRoute && (
        <MoreOptions>
          <FieldRow>
            <TextField name="workdir" label="Working folder" hint="An absolute path. Blank for a folder of its own." />
            <TextField name="model" label="Model" hint="Blank for the lane's own." />
          </FieldRow>
        </MoreOptions>
      )}
    </FormButton>
  );
}
