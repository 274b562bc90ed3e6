import { type ReactNode, useState } from "react";
import { LEVEL_LABELS } from "@/components/fleet/hosts/confinement";
import { Checkbox, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { takesSetting } from "@/lib/model/lane-kinds";
import type { LaneSettings } from "@/lib/model/lanes";
import type { ConfineLevel } from "@/lib/model/views/confinement";
import type { SettingProps } from "./lane-values";

const HINTS: Record<ConfineLevel | "", string> = {
  "": "Standard, unless an admin has changed that under Hosts.",
  standard: "It cannot reach the data folder or other cards’ work, nor change Muster or your repository.",
  strict: "It writes only to its workspace and its agent’s own state, and cannot read your keys.",
  none: "Its workers can read the data folder, and so act as the owner. Reviewers are told.",
};

export function ConfinementFields({ kind, settings }: SettingProps): ReactNode {
  const [level, setLevel] = useState<ConfineLevel | "">(settings?.confine ?? "");
  const [isLimited, setLimited] = useState(Boolean(settings?.network));
  const startsWorkers = takesSetting(kind, "network");
  const hasPaths = level === "strict" || level === "";
  return (
    <>
      <SelectField
        name="confine"
        label="Confinement"
        hint={HINTS[level]}
        value={level}
        onChange={(event) => setLevel(event.target.value as ConfineLevel | "")}
      >
        <Options of={{ "": "As the host says", ...LEVEL_LABELS }} />
      </SelectField>
      {startsWorkers && level === "strict" && (
        <Checkbox
          name="limits_network"
          label="Reach only the board and named hosts"
          checked={isLimited}
          onChange={(event) => setLimited(event.target.checked)}
        />
      )}
      {startsWorkers && level === "strict" && isLimited && (
        <TextField
          name="network"
          label="Named hosts"
          hint="An agent needs its provider, such as api.example.com or localhost:11434."
          autoCapitalize="none"
          defaultValue={settings?.network?.join(" ")}
        />
      )}
      {startsWorkers && (
        <div className={hasPaths ? "grid gap-3 sm:grid-cols-2" : "hidden"}>
          <PathsField name="readable" label="When strict, it may also read" paths={settings?.readable} />
          <PathsField name="writable" label="When strict, it may also write" paths={settings?.writable} />
        </div>
      )}
    </>
  );
}

function PathsField({ name, label, paths = [] }: { name: string; label: string; paths?: string[] }): ReactNode {
  return <TextArea name={name} label={label} rows={2} placeholder="One path a line" defaultValue={paths.join("\n")} />;
}

export function confinementSettingsOf(values: FormValues): Partial<LaneSettings> {
  const paths = (name: string): string[] =>
    values
      .text(name)
      .split("\n")
      .flatMap((line) => line.trim() || []);
  return {
    confine: values.choice<ConfineLevel>("confine") ?? null,
    network: values.checked("limits_network") ? values.words("network") : null,
    readable: paths("readable"),
    writable: paths("writable"),
  };
}
