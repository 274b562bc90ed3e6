import { type ReactNode, useState } from "react";
import { useTimed } from "@/components/data/live/clock";
import { usePerform } from "@/components/data/operations";
import { useFleet } from "@/components/data/session";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Command, Section } from "@/components/ui/layout";
import { Dot, Notice } from "@/components/ui/notice";
import { Secret } from "@/components/ui/secret";
import type { Output } from "@/lib/api/operations/types";
import { formatAge } from "@/lib/model/format";
import type { HostView } from "@/lib/model/views/hosts";
import { AllowedLanesFields, allowedLanesOf } from "./allowed-lanes";
import { HostRows } from "./host-rows";

interface Invitation extends Output<"hosts.invite"> {
  name?: string;
  /** The hosts as they were when it was made. */
  before: HostView[];
}

export function HostSettings(): ReactNode {
  const { hosts } = useFleet();
  const perform = usePerform();
  const [invitation, setInvitation] = useState<Invitation>();
  const submit: Submit = async (values, key) => {
    const name = values.optional("name")?.trim().toLowerCase();
    const made = await perform("hosts.invite", { name, allowed_lanes: allowedLanesOf(values) }, key);
    setInvitation({ ...made, name, before: hosts });
  };
  const add = (
    <FormButton
      button={{ children: "Add a host" }}
      title="Add a host"
      description="You get one line to paste there. The host needs Muster, and a way to reach this server."
      verb="Make the line"
      draft="new-host"
      submit={submit}
    >
      <TextField
        name="name"
        label="Name"
        autoCapitalize="none"
        placeholder="The machine’s own"
        hint="Optional. The name of a known host gives that one a new token."
      />
      <AllowedLanesFields />
    </FormButton>
  );
  return (
    <Section title="Hosts" actions={add}>
      {invitation && <Progress invitation={invitation} hosts={hosts} />}
      <HostRows />
      {hosts.length === 1 && !invitation && (
        <p className="text-muted">
          Other machines can work on these boards too. Each keeps its own commands and secrets, and opens no port.
        </p>
      )}
    </Section>
  );
}

function Progress({ invitation, hosts }: { invitation: Invitation; hosts: HostView[] }): ReactNode {
  const { name, before, command, expires_at, warnings } = invitation;
  const left = useTimed((now) => (now < expires_at ? formatAge(expires_at - now) : ""));
  const isNew = (host: HostView): boolean =>
    !before.some((old) => old.name === host.name && old.joined_at === host.joined_at);
  const joined = hosts.find((host) => host.name === (name ?? host.name) && isNew(host));
  if (joined) {
    return (
      <Notice tone="ok">
        The host {joined.name} has joined.{" "}
        {joined.lanes.length === 0 && (
          <>
            Give it a lane there, with <Command>muster runner lanes add NAME</Command>.
          </>
        )}
      </Notice>
    );
  }
  if (!left) return <Notice tone="warn">The line has expired. Add the host again for a new one.</Notice>;
  return (
    <div className="panel flex flex-col gap-2 p-3">
      <Secret label={`Paste this line on ${name ?? "the other host"}`} value={command} />
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <p className="flex items-center gap-2 text-muted text-xs">
        <Dot tone="accent" pulse /> Waiting for it to join. The line works once, and expires in {left}.
      </p>
    </div>
  );
}
