import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { LiveRows } from "@/components/shared/live-rows";
import { Row } from "@/components/shared/settings-row";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";

export function NetworkSettings(): ReactNode {
  const { data, error } = useOperation("network.show", {});
  const perform = usePerform();
  const add = (
    <FormButton
      button={{ children: "Allow a host" }}
      title="Allow a private host"
      description="Anyone who can comment, agents included, can then read whatever it serves."
      verb="Allow"
      draft="allow-host"
      submit={(values, key) => perform("network.update", { add: values.words("add") }, key)}
    >
      <TextField name="add" label="Host" hint="Such as files.internal, 10.1.2.3:8080 or 10.1.0.0/16." required />
    </FormButton>
  );
  return (
    <Section title="Network" actions={add}>
      <p className="text-muted">
        Muster fetches a URL for a person or an agent only from a public address, or from a host listed here.
      </p>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!data && !error && <p className="text-muted">Loading…</p>}
      <LiveRows of={data?.allow} keyOf={String} empty={<p className="text-muted">No private host is allowed.</p>}>
        {(entry) => (
          <Row name={entry}>
            <FormButton
              button={{ look: "quiet", "aria-label": `Remove ${entry}`, children: "Remove" }}
              title="Remove the host"
              description={`Nothing more is fetched from ${entry}. Files that are already attached stay.`}
              verb="Remove"
              draft={false}
              submit={(_values, key) => perform("network.update", { remove: [entry] }, key)}
            />
          </Row>
        )}
      </LiveRows>
    </Section>
  );
}
