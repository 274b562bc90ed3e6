import type { ReactNode } from "react";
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
  const { name, drained, joined_at } = host;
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
          draft={false}
          seen={{ joined_at }}
          submit={async ({ seen }, key) =>
            showWarnings((await perform("hosts.remove", { name, seen }, key)).warnings ?? [])
          }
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
              draft={false}
              seen={{ joined_at }}
              submit={async ({ seen }, key) =>
                showWarnings((await perform("hosts.revoke", { name, seen }, key)).warnings ?? [])
              }
            />
          )}
          <ActionButton
            look={drained ? "plain" : "quiet"}
            aria-label={`${toggle} the host ${name}`}
            title={drained ? undefined : "Finish its runs, and start no more there"}
            action={() => perform("hosts.update", { name, drained: !drained, seen: { drained, joined_at } })}
          >
            {toggle}
          </ActionButton>
          <EditButton host={host} />
        </>
      )}
    </div>
  );
}

function EditButton({ host }: { host: HostView }): ReactNode {
  const perform = usePerform();
  const { name, labels, confine, allowed_lanes, board_env, joined_at } = host;
  const isServer = name === LOCAL_HOST;
  const submit: Submit = async (values, key) => {
    const { seen, ...changes } = values.edits(
      isServer
        ? { labels: values.words("labels"), confine: values.choice<HostView["confine"]>("confine") }
        : { allowed_lanes: allowedLanesOf(values), board_env: values.checked("board_env") },
    );
    if (Object.keys(changes).length === 0) return;
    await perform("hosts.update", { name, ...changes, seen: { ...seen, joined_at: values.seen.joined_at } }, key);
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
      draft={`host:${name}`}
      seen={{ labels, confine, allowed_lanes, board_env, joined_at }}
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
          <SelectField
            name="confine"
            label="Confinement"
            hint="For scripts, and for lanes that name no level. With none, a worker can read the data folder."
            defaultValue={host.confine}
          >
            <Options of={LEVEL_LABELS} />
          </SelectField>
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
