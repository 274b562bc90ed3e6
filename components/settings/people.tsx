import { type ReactNode, useState } from "react";
import { usePerform, useSeeded } from "@/components/data/operations";
import { useMe } from "@/components/data/session";
import { LiveRows } from "@/components/shared/live-rows";
import { RemoveButton } from "@/components/shared/remove-button";
import { Row } from "@/components/shared/settings-row";
import { ActionButton } from "@/components/ui/button";
import { Dialog, DialogButton, FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Section } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { Secret } from "@/components/ui/secret";
import type { PersonView } from "@/lib/model/views/people";
import { AccessFields, accessOf } from "./access-fields";
import { Tokens } from "./tokens";

interface Issued {
  name: string;
  sign_in_url: string;
  token?: string;
}

export function People(): ReactNode {
  const people = useSeeded("users.list", {});
  const perform = usePerform();
  const [issued, setIssued] = useState<Issued | null>(null);
  const add = (
    <FormButton
      button={{ children: "Add a person" }}
      title="Add a person"
      description="You get a sign-in link to pass on to them."
      verb="Add"
      draft="new-person"
      submit={(values, key) =>
        perform("users.add", { name: values.text("name"), ...accessOf(values) }, key).then(setIssued)
      }
    >
      <TextField name="name" label="Name" hint="One word. Cards are assigned to it." autoCapitalize="none" required />
      <AccessFields />
    </FormButton>
  );
  return (
    <Section title="People" actions={add}>
      <LiveRows of={people} keyOf={({ name }) => name} stateOf={({ disabled }) => disabled}>
        {(person) => <PersonRow person={person} onLink={setIssued} />}
      </LiveRows>
      {issued && (
        <Dialog
          title={`A way in for ${issued.name}`}
          description="Copy it now: it is not shown again. The link works once, within a week, and earlier ones no longer do."
          onClose={() => setIssued(null)}
        >
          <div className="flex flex-col gap-4">
            <Secret label="Sign-in link" value={issued.sign_in_url} />
            {issued.token && <Secret label="API token, for the CLI and scripts" value={issued.token} />}
          </div>
        </Dialog>
      )}
    </Section>
  );
}

function PersonRow({ person, onLink }: { person: PersonView; onLink: (issued: Issued) => void }): ReactNode {
  const { name, roles, disabled } = person;
  const access = { roles, boards: person.boards };
  const perform = usePerform();
  const isSelf = useMe().name === name;
  const boards = person.boards === null ? "every board" : person.boards.join(", ") || "no board";
  const detail = [roles.join(", "), boards, !person.has_password && "no password"].filter(Boolean).join(" · ");
  const tokens = (onClose: () => void): ReactNode => (
    <Dialog title={`Tokens of ${name}`} description="A token may do whatever its person may." onClose={onClose}>
      <Tokens person={name} />
    </Dialog>
  );
  return (
    <Row
      name={name}
      badges={disabled ? <Badge tone="danger">Disabled</Badge> : isSelf && <Badge>You</Badge>}
      detail={detail}
    >
      {disabled && (
        <ActionButton action={() => perform("users.update", { name, disabled: false, seen: { disabled, ...access } })}>
          Enable
        </ActionButton>
      )}
      {!disabled && !isSelf && (
        <RemoveButton
          subject={{ kind: "person", name }}
          title={`Disable ${name}`}
          description="They are signed out, and every token and link of theirs is revoked for good. Their history stays."
          verb="Disable"
          seen={{ disabled }}
          remove={(shown, key) => perform("users.update", { name, disabled: true, ...shown }, key)}
        />
      )}
      <ActionButton look="quiet" hidden={disabled} action={() => perform("users.link", { name }).then(onLink)}>
        Sign-in link
      </ActionButton>
      <DialogButton look="quiet" hidden={disabled} dialog={tokens}>
        Tokens
      </DialogButton>
      <FormButton
        button={{ children: "Edit" }}
        title={`Edit ${name}`}
        description="Changes apply at once."
        verb="Save"
        draft={`person:${name}`}
        seen={access}
        submit={(values) => perform("users.update", { name, ...values.edits(accessOf(values)) })}
      >
        <AccessFields person={person} />
      </FormButton>
    </Row>
  );
}
