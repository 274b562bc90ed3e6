import { type ReactNode, useState } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { Row } from "@/components/shared/settings-row";
import { Button } from "@/components/ui/button";
import { Dialog, FormButton } from "@/components/ui/dialog";
import { Rows, Section } from "@/components/ui/layout";
import { Badge, Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { Secret } from "@/components/ui/secret";
import type { Output } from "@/lib/api/operations/types";
import { settingsOf, TargetFields } from "./target-fields";

const NOTE = "Tokens stay in the server’s environment. A private host must also be allowed under Network.";

export function Targets(): ReactNode {
  const query = useOperation("targets.list", {});
  const perform = usePerform();
  const [saved, setSaved] = useState<Output<"targets.add">>();
  const close = (): void => setSaved(undefined);
  const targets = query.data;
  const add = (
    <FormButton
      button={{ children: "Add a target" }}
      title="Add a target"
      description={NOTE}
      verb="Add"
      submit={(values, key) => perform("targets.add", settingsOf(values), key).then(setSaved)}
    >
      <TargetFields />
    </FormButton>
  );
  return (
    <Section title="Targets" actions={add}>
      {!targets && <Pending query={query} />}
      {targets?.length === 0 && (
        <Notice>Notices can go only to the inbox. Add Slack, Telegram, a webhook or a file.</Notice>
      )}
      {targets && targets.length > 0 && (
        <Rows>
          {targets.map((target) => (
            <Row
              key={target.address}
              name={target.address}
              detail={[target.location, target.variable].filter(Boolean).join(" · ")}
              badges={
                <>
                  {target.shared && <Badge>Shared</Badge>}
                  {target.variable_set === false && <Badge tone="danger">Variable not set</Badge>}
                </>
              }
            >
              <FormButton
                button={{ children: "Edit" }}
                title={`Edit ${target.address}`}
                description={NOTE}
                verb="Save"
                submit={(values) => perform("targets.update", settingsOf(values, target.address)).then(setSaved)}
              >
                <TargetFields target={target} />
              </FormButton>
              <FormButton
                button={{ look: "quiet", children: "Remove" }}
                title={`Remove ${target.address}`}
                description="Its subscriptions end, and whatever still waits for it fails."
                verb="Remove"
                danger
                submit={() => perform("targets.remove", { address: target.address })}
              />
            </Row>
          ))}
        </Rows>
      )}
      {saved?.secret && (
        <Dialog
          title={`${saved.address} is ready`}
          description="The receiver checks signatures with this. It is shown only now."
          onClose={close}
        >
          <Secret label="Signing secret" value={saved.secret} />
          <div className="flex justify-end">
            <Button onClick={close}>Done</Button>
          </div>
        </Dialog>
      )}
    </Section>
  );
}
