import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { showWarnings } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { FieldRow, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Command } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { LaneKind } from "@/lib/model/lanes";
import type { LaneView } from "@/lib/model/views/fleet";
import { SettingFields } from "./lane-fields";
import { LimitFields } from "./lane-more-fields";
import { laneEdits, laneSeen, newLaneOf } from "./lane-values";

const KINDS: Record<LaneKind, string> = {
  command: "Muster runs a command",
  hermes: "A Hermes profile",
  opencode: "opencode",
  claude: "Claude Code",
  codex: "Codex",
  acp: "Another ACP agent",
  a2a: "An A2A agent at a URL",
  plugin: "A plugin starts its workers",
  manual: "Others claim its cards",
};

/** Edits the lane, or without one adds a lane. */
export function LaneButton({ lane }: { lane?: LaneView }): ReactNode {
  const perform = usePerform();
  const submit: Submit = (values, key) =>
    lane
      ? perform("lanes.update", { name: lane.name, ...laneEdits(lane, values) }, key)
      : perform("lanes.add", newLaneOf(values), key).then(({ warnings }) => showWarnings(warnings));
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
      draft={lane ? `lane:${lane.name}` : "new-lane"}
      seen={lane && laneSeen(lane)}
      submit={submit}
    >
      <LaneFields lane={lane} />
    </FormButton>
  );
}

function LaneFields({ lane }: { lane?: LaneView }): ReactNode {
  const [kind, setKind] = useState<LaneKind>(lane?.kind ?? "command");
  return (
    <>
      {!lane && (
        <FieldRow>
          <TextField name="name" label="Name" autoCapitalize="none" required />
          <SelectField name="kind" label="Kind" onChange={(event) => setKind(event.target.value as LaneKind)}>
            <Options of={KINDS} />
          </SelectField>
        </FieldRow>
      )}
      <TextArea
        rows={2}
        name="description"
        label="Description"
        hint="What it is good for. People and agents choose a lane by this."
        defaultValue={lane?.description}
      />
      {lane?.remote ? (
        <>
          <Notice>
            Other hosts run this lane. Its command, slots and secrets are set there, with{" "}
            <Command>muster runner lanes set {lane.name}</Command>.
          </Notice>
          <LimitFields kind={kind} settings={lane.settings} remote />
        </>
      ) : (
        <>
          <TextField
            name="slots"
            label="Slots"
            type="number"
            min={1}
            hint={`The most cards at once${lane?.slots === lane?.server_slots ? "" : " on this server"}.`}
            placeholder={kind === "manual" ? "No limit" : "1"}
            defaultValue={lane?.server_slots ?? ""}
          />
          <SettingFields kind={kind} settings={lane?.settings} />
        </>
      )}
    </>
  );
}
