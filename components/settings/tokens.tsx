import { type ReactNode, useState } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { LiveRows } from "@/components/shared/live-rows";
import { Row } from "@/components/shared/settings-row";
import { Age } from "@/components/ui/age";
import { FormButton } from "@/components/ui/dialog";
import { FieldRow, Options, SelectField, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import { Message } from "@/components/ui/message";
import { Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { Secret } from "@/components/ui/secret";
import { formatUtc } from "@/lib/model/local-times";
import type { TokenView } from "@/lib/model/views/people";

const LIFETIMES = { "": "Never", "1d": "In a day", "30d": "In 30 days", "365d": "In a year" };

export function Tokens({ person }: { person: string }): ReactNode {
  const query = useOperation("tokens.list", { person });
  const perform = usePerform();
  const boards = Object.fromEntries(useBoards().map((board) => [board.slug, board.name]));
  const [made, setMade] = useState<{ id: number; token: string }>();
  const submit: Submit = async (values, key) => {
    const input = {
      person,
      label: values.optional("label"),
      board: values.optional("board"),
      tenant: values.optional("tenant"),
      expires_in: values.optional("expires_in"),
    };
    setMade(await perform("tokens.create", input, key));
  };
  const add = (
    <FormButton
      button={{ children: "New token" }}
      title="New API token"
      description="Set it as MUSTER_TOKEN, or send it as a bearer token."
      verb="Create"
      draft={`new-token:${person}`}
      submit={submit}
    >
      <TextField name="label" label="What it is for" />
      <FieldRow>
        <TextField name="tenant" label="Tenant" placeholder="Any" />
        <SelectField name="board" label="Board" defaultValue="">
          <Options of={{ "": "Any board", ...boards }} />
        </SelectField>
        <SelectField name="expires_in" label="Expires">
          <Options of={LIFETIMES} />
        </SelectField>
      </FieldRow>
    </FormButton>
  );
  const tokens = query.data;
  return (
    <Section title="API tokens" actions={add}>
      {made && tokens?.some((token) => token.id === made.id) && (
        <Notice tone="ok">
          <Secret label="Copy the token now: it is not shown again" value={made.token} />
        </Notice>
      )}
      {!tokens && <Pending query={query} />}
      <LiveRows
        of={tokens}
        keyOf={({ id }) => id}
        empty={<Notice>No tokens. The CLI on another machine needs one, as does a script.</Notice>}
      >
        {(token) => <TokenRow token={token} />}
      </LiveRows>
    </Section>
  );
}

function TokenRow({ token }: { token: TokenView }): ReactNode {
  const perform = usePerform();
  const name = token.label ?? `Token ${token.id}`;
  const detail = (
    <>
      Made <Age of={token.created_at} />
      {token.board && ` · for ${token.board} only`}
      {token.tenant && ` · tenant ${token.tenant}`}
      {token.expires_at && <Message>{` · valid until ${formatUtc(new Date(token.expires_at * 1000))}`}</Message>}
    </>
  );
  return (
    <Row name={name} detail={detail}>
      <FormButton
        button={{ look: "quiet", children: "Revoke" }}
        title={`Revoke ${name}`}
        description="Whatever uses it is refused from now on."
        verb="Revoke"
        draft={false}
        danger
        submit={() => perform("tokens.revoke", { token_id: token.id })}
      />
    </Row>
  );
}
