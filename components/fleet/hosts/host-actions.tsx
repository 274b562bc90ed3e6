import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { ActionButton, showWarnings } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Checkbox, Options, SelectField, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Command } from "@/components/ui/layout";
import { LOCAL_HOST } from "@/lib/model/access";
import type { HostView } from "@/lib/model/views/hosts";
import { AllowedLanesFields, allowedLanesOf } from "./allowed-lanes";
import { LEVEL_LABELS } from "./confinement";

export function HostActions({ host }: { host: HostView }): ReactNode {
  const perform = usePerform();
  const { name, drained } = host;
  const toggle = drained ? "Resume" : "Drain";
  return (
    <div className="flex flex-wrap items-center gap-1 max-md:justify-end">
      {host.state === "revoked" ? (
        <FormButton
          button={{ look: "quiet", children: "Remove", "aria-label": `Remove the host ${name}` }}
          title={`Remove ${name}`}
          description="It leaves the list. Cards whose workspaces were there start afresh on another host, without those files."
          verb="Remove"
          danger
          submit={async (_values, key) => showWarnings((await perform("hosts.remove", { name }, key)).warnings ?? [])}
        />
      ) : (
        <>
          {name !== LOCAL_HOST && (
            <FormButton
              button={{ look: "quiet", children: "Revoke", "aria-label": `Revoke the host ${name}` }}
              title={`Revoke ${name}`}
              description={`Its runner and workers are refused from now on, and their cards are queued again within ${host.lease_seconds} seconds. To come back, it needs a new line from Settings.`}
              verb="Revoke"
              danger
              submit={async (_values, key) =>
                showWarnings((await perform("hosts.revoke", { name }, key)).warnings ?? [])
              }
            />
          )}
          <ActionButton
            look={drained ? "plain" : "quiet"}
            aria-label={`${toggle} the host ${name}`}
            title={drained ? undefined : "Finish its runs, and start no more there"}
            action={() => perform("hosts.update", { name, drained: !drained })}
          >
            {toggle}
          </ActionButton>
          <EditButton host={host} />
        </>
      )}
    </div>
  );
}

function LevelField({ level }: { level: HostView["confine"] }): ReactNode {
  const [shown] = useState(level);
  return (
    <>
      <input type="hidden" name="confine_shown" value={shown} />
      <SelectField
        name="confine"
        label="Confinement"
        hint="For scripts, and for lanes that name no level. With none, a worker can read the data folder."
        defaultValue={shown}
      >
        <Options of={LEVEL_LABELS} />
      </SelectField>
    </>
  );
}

function EditButton({ host }: { host: HostView }): ReactNode {
  const perform = usePerform();
  const { name } = host;
  const isServer = name === LOCAL_HOST;
  const submit: Submit = (values, key) => {
    const confine = values.choice<HostView["confine"]>("confine");
    // A form that was left open must not put back a level that another has changed.
    const changes = isServer
      ? { labels: values.words("labels"), ...(confine !== values.text("confine_shown") && { confine }) }
      : { allowed_lanes: allowedLanesOf(values), board_env: values.checked("board_env") };
    return perform("hosts.update", { name, ...changes }, key);
  };
  const description = isServer ? (
    "Its lanes and slots are in Settings, under Lanes."
  ) : (
    <>
      Its owner sets its labels, slots, gates, confinement and commands there, as with{" "}
      <Command>muster runner --label gpu</Command>.
    </>
  );
  return (
    <FormButton
      button={{ children: "Edit", "aria-label": `Edit the host ${name}` }}
      title={`Edit ${name}`}
      description={description}
      verb="Save"
      submit={submit}
    >
      {isServer ? (
        <>
          <TextField
            name="labels"
            label="Labels"
            autoCapitalize="none"
            hint="A card that asks for labels runs only on a host that has them all."
            defaultValue={host.labels.join(", ")}
          />
          <LevelField level={host.confine} />
        </>
      ) : (
        <>
          <AllowedLanesFields allowed={host.allowed_lanes} />
          <Checkbox
            name="board_env"
            label="Send it each board’s variables"
            hint="With their secrets, which whoever controls that host can then read."
            defaultChecked={host.board_env}
          />
        </>
      )}
    </FormButton>
  );
}
