import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { FormButton } from "@/components/ui/dialog";
import {
  Checkbox,
  FieldGroup,
  FieldRow,
  MoreOptions,
  Options,
  SelectField,
  TextArea,
  TextField,
} from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import type { LaneKind } from "@/lib/model/lanes";
import type { LaneView } from "@/lib/model/views/fleet";
import type { Input } from "@/lib/operations/types";
import { EnvironmentFields, environmentOf } from "./environment";

type LaneRole = LaneView["roles"][number];

const KINDS: Record<LaneKind, string> = { command: "Muster runs a command", manual: "Others claim its cards" };
const ROLES: Record<LaneRole, string> = { orchestrator: "Route other cards", reviewer: "Review other lanes’ work" };

/** Edits the lane, or without one adds a lane. */
export function LaneButton({ lane }: { lane?: LaneView }): ReactNode {
  const perform = usePerform();
  const submit: Submit = (values, key) => {
    const kind = lane?.kind ?? values.choice<LaneKind>("kind");
    const input = {
      name: lane?.name ?? values.text("name"),
      description: values.text("description"),
      slots: values.number("slots") ?? null,
      ...(kind === "command" && commandSettingsOf(values)),
    };
    return lane ? perform("lanes.update", input, key) : perform("lanes.add", { ...input, kind }, key);
  };
  return (
    <FormButton
      button={{ children: lane ? "Edit" : "Add a lane" }}
      title={lane ? `Edit ${lane.name}` : "Add a lane"}
      description={
        lane
          ? "Runs under way keep the settings that they started with."
          : "Cards that are assigned to its name go to it."
      }
      verb={lane ? "Save" : "Add"}
      submit={submit}
    >
      <LaneFields lane={lane} />
    </FormButton>
  );
}

function commandSettingsOf(values: FormValues): Omit<Input<"lanes.update">, "name"> {
  return {
    command: values.text("command"),
    finish_on_exit: values.checked("finish_on_exit"),
    roles: values.all<LaneRole>("roles"),
    pass_env: values.words("pass_env"),
    max_runtime_seconds: values.number("max_runtime_seconds") ?? null,
    stall_seconds: values.number("stall_seconds") ?? null,
    cooldown_seconds: values.number("cooldown_seconds"),
    env: environmentOf(values),
  };
}

function LaneFields({ lane }: { lane?: LaneView }): ReactNode {
  const [kind, setKind] = useState<string>(lane?.kind ?? "command");
  return (
    <>
      {!lane && (
        <FieldRow>
          <TextField name="name" label="Name" autoCapitalize="none" required />
          <SelectField name="kind" label="Kind" onChange={(event) => setKind(event.target.value)}>
            <Options of={KINDS} />
          </SelectField>
        </FieldRow>
      )}
      <TextField
        name="description"
        label="Description"
        hint="What it is good for. People and agents choose a lane by this."
        defaultValue={lane?.description}
      />
      <TextField
        name="slots"
        label="Slots"
        type="number"
        min={1}
        hint="The most cards at once."
        placeholder={kind === "manual" ? "No limit" : "1"}
        defaultValue={lane?.slots ?? ""}
      />
      {kind === "command" && <CommandFields settings={lane?.settings} />}
    </>
  );
}

function CommandFields({ settings }: { settings?: LaneView["settings"] }): ReactNode {
  return (
    <>
      <TextArea
        name="command"
        label="Command"
        rows={2}
        spellCheck={false}
        className="font-mono"
        hint="A shell line. It runs in the card’s workspace, with the card on stdin."
        defaultValue={settings?.command ?? ""}
        required
      />
      <Checkbox
        name="finish_on_exit"
        label="Exit code 0 completes the card"
        hint="Its output is then the summary. Otherwise it reports with muster complete."
        defaultChecked={settings?.finish_on_exit}
      />
      <MoreOptions>
        <FieldGroup legend="Its workers may also">
          {Object.entries(ROLES).map(([role, label]) => (
            <Checkbox
              key={role}
              name="roles"
              value={role}
              label={label}
              defaultChecked={settings?.roles.includes(role as LaneRole)}
            />
          ))}
        </FieldGroup>
        <FieldRow>
          <TextField
            name="max_runtime_seconds"
            label="Run time, in seconds"
            type="number"
            placeholder="As the board says"
            defaultValue={settings?.max_runtime_seconds ?? ""}
          />
          <TextField
            name="stall_seconds"
            label="Longest silence, in seconds"
            type="number"
            placeholder="No limit"
            defaultValue={settings?.stall_seconds ?? ""}
          />
          <TextField
            name="cooldown_seconds"
            label="Rate-limit pause, in seconds"
            type="number"
            defaultValue={settings?.cooldown_seconds}
          />
        </FieldRow>
        <EnvironmentFields names={settings?.env_names ?? []} />
        <TextField
          name="pass_env"
          label="Variables to pass on"
          hint="Names from the dispatcher’s own environment."
          defaultValue={settings?.pass_env.join(" ")}
        />
      </MoreOptions>
    </>
  );
}
