import type { ReactNode } from "react";
import { usePerform, useSeeded } from "@/components/data/operations";
import { LiveRows } from "@/components/shared/live-rows";
import { RemoveButton } from "@/components/shared/remove-button";
import { Row } from "@/components/shared/settings-row";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Command, Section } from "@/components/ui/layout";
import { BoardsField, boardsOf } from "./access-fields";

export function PatchFolders(): ReactNode {
  const folders = useSeeded("patchFolders.list", {});
  const perform = usePerform();
  const add = (
    <FormButton
      button={{ children: "Name a folder" }}
      title="Name a folder"
      description="Workers can then read its files, and propose patches to them. Keep secrets out of it."
      verb="Add"
      draft="new-patch-folder"
      submit={(values, key) => {
        const folder = { name: values.text("name").trim(), path: values.text("path").trim(), boards: boardsOf(values) };
        return perform("patchFolders.add", folder, key);
      }}
    >
      <TextField name="name" label="Name" hint="What workers call it, as in config:NAME/PATH." required />
      <TextField name="path" label="Folder" hint="Its full path on the server." required />
      <BoardsField />
    </FormButton>
  );
  return (
    <Section title="Folders for patches" actions={add}>
      <p className="text-muted">
        A worker can propose a patch to a skill, to memory, or to a config file in a folder that is named here. Only a
        person’s approval writes it.
      </p>
      <LiveRows
        of={folders}
        keyOf={({ name }) => name}
        empty={<p className="text-muted">No folder is named, so only skills and memory can be patched.</p>}
      >
        {({ name, path, boards }) => (
          <Row
            name={name}
            detail={
              <>
                <Command>{path}</Command> · {boards ? `Boards: ${boards.join(", ")}` : "Every board"}
              </>
            }
          >
            <RemoveButton
              button={{ "aria-label": `Remove ${name}` }}
              subject={{ kind: "folder", name }}
              title="Remove the folder"
              description={`No patch to ${name} can be proposed, approved or reverted any more. Its files stay as they are.`}
              seen={{ path }}
              remove={(shown, key) => perform("patchFolders.remove", { name, ...shown }, key)}
            />
          </Row>
        )}
      </LiveRows>
    </Section>
  );
}
