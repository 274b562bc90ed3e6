import { type ReactNode, useState } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { LiveRows } from "@/components/shared/live-rows";
import { RemoveButton } from "@/components/shared/remove-button";
import { Row } from "@/components/shared/settings-row";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton, FormButton, FormDialog } from "@/components/ui/dialog";
import type { Submit } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import { Badge, Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { Secret } from "@/components/ui/secret";
import type { Output } from "@/lib/api/operations/types";
import type { TargetView } from "@/lib/model/views/notifications";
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
      draft="new-target"
      submit={(values, key) => {
        const address = values.text("kind") + values.text("address").trim();
        return perform("targets.add", { address, ...settingsOf(values) }, key).then(setSaved);
      }}
    >
      <TargetFields />
    </FormButton>
  );
  return (
    <Section title="Targets" actions={add}>
      {!targets && <Pending query={query} />}
      <LiveRows
        of={targets}
        keyOf={({ address }) => address}
        empty={<Notice>Notices can go only to the inbox. Add Slack, Telegram, a webhook or a file.</Notice>}
      >
        {(target) => <TargetRow target={target} onSaved={setSaved} />}
      </LiveRows>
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

interface TargetProps {
  target: TargetView;
  onSaved: (saved: Output<"targets.add">) => void;
}

function TargetRow({ target, onSaved }: TargetProps): ReactNode {
  const perform = usePerform();
  const { address, location, location_digest, variable } = target;
  const badges = (
    <>
      {target.shared && <Badge>Shared</Badge>}
      {target.variable_set === false && <Badge tone="danger">Variable not set</Badge>}
    </>
  );
  return (
    <Row name={address} detail={[location, variable].filter(Boolean).join(" · ")} badges={badges}>
      <DialogButton dialog={(onClose) => <EditDialog {...{ target, onSaved, onClose }} />}>Edit</DialogButton>
      <RemoveButton
        subject={{ kind: "target", name: address }}
        title={`Remove ${address}`}
        description="Its subscriptions end, and whatever still waits for it fails."
        seen={{ location_digest, variable }}
        remove={(shown, key) => perform("targets.remove", { address, ...shown }, key)}
      />
    </Row>
  );
}

/** A draft stores what its form saw, so the location is named there by its digest. */
function EditDialog({ target: current, onSaved, onClose }: TargetProps & { onClose: () => void }): ReactNode {
  const perform = usePerform();
  const [target] = useState(current);
  const { address, location_digest, variable, shared } = target;
  const submit: Submit = (values) => {
    const { location, ...plain } = settingsOf(values);
    const edits = values.edits(plain);
    const moved = location !== target.location && {
      location,
      seen: { ...edits.seen, location_digest: values.seen.location_digest },
    };
    return perform("targets.update", { address, ...edits, ...moved }).then(onSaved);
  };
  return (
    <FormDialog
      title={`Edit ${address}`}
      description={NOTE}
      verb="Save"
      draft={`target:${address}`}
      seen={{ location_digest, variable, shared }}
      {...{ submit, onClose }}
    >
      <TargetFields target={target} />
    </FormDialog>
  );
}
