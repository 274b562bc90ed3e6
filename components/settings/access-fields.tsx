import { type ReactNode, useState } from "react";
import { useBoards } from "@/components/data/session";
import { inOrderOf } from "@/components/shared/ticks";
import { Checkbox, FieldGroup } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { ROLES, type Role } from "@/lib/model/access";
import type { PersonView } from "@/lib/model/views/people";

const ROLE_WORDS: Record<Role, [label: string, hint: string]> = {
  viewer: ["Viewer", "Reads."],
  member: ["Member", "Creates cards and comments, and tends their own cards."],
  orchestrator: ["Orchestrator", "Routes, links, blocks and pauses any work."],
  reviewer: ["Reviewer", "Approves, sends back and rejects."],
  admin: ["Admin", "All of that, and people, lanes and settings."],
};

export function AccessFields({ person }: { person?: PersonView }): ReactNode {
  const roles = person?.roles ?? ["member"];
  return (
    <>
      <FieldGroup legend="Roles">
        {ROLES.map((role) => (
          <Checkbox
            key={role}
            name="roles"
            value={role}
            label={ROLE_WORDS[role][0]}
            hint={ROLE_WORDS[role][1]}
            defaultChecked={roles.includes(role)}
          />
        ))}
      </FieldGroup>
      <BoardsField chosen={person?.boards} />
    </>
  );
}

export function BoardsField({ chosen }: { chosen?: string[] | null }): ReactNode {
  const boards = useBoards();
  const [everywhere, setEverywhere] = useState(!chosen);
  return (
    <FieldGroup legend="Boards">
      <Checkbox
        name="everywhere"
        label="Every board, new ones too"
        checked={everywhere}
        onChange={(event) => setEverywhere(event.target.checked)}
      />
      {!everywhere &&
        boards.map(({ slug, name }) => (
          <Checkbox key={slug} name="boards" value={slug} label={name} defaultChecked={chosen?.includes(slug)} />
        ))}
    </FieldGroup>
  );
}

export function boardsOf(values: FormValues): string[] | null {
  return values.checked("everywhere") ? null : inOrderOf(values.seen.boards, values.all("boards"));
}

export function accessOf(values: FormValues): Pick<PersonView, "roles" | "boards"> {
  return { roles: inOrderOf(values.seen.roles, values.all<Role>("roles")), boards: boardsOf(values) };
}
