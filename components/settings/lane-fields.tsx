import { type ReactNode, useState } from "react";
import { Checkbox, FieldGroup, FieldRow, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import { type LaneSetting, takesSetting } from "@/lib/model/lane-kinds";
import type { LaneSettings, TOOLSETS } from "@/lib/model/lanes";
import { PEER_TOKEN } from "@/lib/model/peers";
import { EFFORTS } from "@/lib/model/statuses";
import { MoreFields } from "./lane-more-fields";
import type { SettingProps } from "./lane-values";

const PERMISSIONS: Record<LaneSettings["permissions"], string> = {
  ask: "Ask a person",
  allow: "Allow it",
  deny: "Deny it",
};
const TOOLSET_LABELS: Record<(typeof TOOLSETS)[number], string> = {
  read: "Read files",
  edit: "Change files",
  terminal: "Run commands",
  web: "Use the web",
};
const EFFORT_LABELS = { "": "The agent’s own", ...Object.fromEntries(EFFORTS.map((effort) => [effort, effort])) };

export function SettingFields({ kind, settings }: SettingProps): ReactNode {
  const takes = (setting: LaneSetting): boolean => takesSetting(kind, setting);
  const text = (name: "profile" | "plugin" | "model" | "provider", label: string, placeholder: string): ReactNode =>
    takes(name) && (
      <TextField
        {...{ name, label, placeholder }}
        autoCapitalize="none"
        spellCheck={false}
        defaultValue={settings?.[name] ?? ""}
      />
    );
  return (
    <>
      {takes("command") && (
        <TextArea
          name="command"
          label="Command"
          rows={2}
          spellCheck={false}
          className="font-mono"
          hint={
            kind === "acp"
              ? "A shell line that starts the agent in its ACP mode."
              : "A shell line. It runs in the card’s workspace, with the card on stdin."
          }
          defaultValue={settings?.command ?? ""}
          required
        />
      )}
      {text("profile", "Profile", "The lane’s name")}
      {text("plugin", "Plugin", "NAME, for plugins/NAME.mjs in the data folder")}
      {takes("url") && <PeerFields kind={kind} settings={settings} />}
      {takes("finish_on_exit") && (
        <Checkbox
          name="finish_on_exit"
          label={kind === "plugin" ? "The plugin’s reply completes the card" : "Exit code 0 completes the card"}
          hint="Its output is then the summary. Otherwise it reports with muster complete."
          defaultChecked={settings?.finish_on_exit}
        />
      )}
      {takes("model") && (
        <FieldRow>
          {text("model", "Model", "The agent’s own")}
          {text("provider", "Provider", "The agent’s own")}
          <SelectField name="effort" label="Effort" defaultValue={settings?.effort ?? ""}>
            <Options of={EFFORT_LABELS} />
          </SelectField>
          {takes("permissions") && (
            <SelectField name="permissions" label="When it asks to act" defaultValue={settings?.permissions ?? "ask"}>
              <Options of={PERMISSIONS} />
            </SelectField>
          )}
        </FieldRow>
      )}
      {takes("toolsets") && <ToolsetFields kind={kind} settings={settings} />}
      <MoreFields kind={kind} settings={settings} />
    </>
  );
}

function PeerFields({ settings }: SettingProps): ReactNode {
  return (
    <>
      <TextField
        name="url"
        label="URL"
        inputMode="url"
        autoCapitalize="none"
        spellCheck={false}
        hint="The agent’s address. It may speak A2A v1.0 or v0.3."
        defaultValue={settings?.url ?? ""}
        required
      />
      <TextField
        name="peer_token"
        label="Bearer token"
        type="password"
        autoComplete="new-password"
        placeholder={settings?.env_names.includes(PEER_TOKEN) ? "Unchanged" : "None"}
        hint={`Kept as the lane’s variable ${PEER_TOKEN}, and never shown again.`}
      />
    </>
  );
}

function ToolsetFields({ kind, settings }: SettingProps): ReactNode {
  const chosen = settings?.toolsets;
  const [limited, setLimited] = useState(Boolean(chosen));
  return (
    <>
      <Checkbox
        name="limited"
        label="Limit its tools"
        hint="It always has the board’s tools. An orchestrator needs no others."
        checked={limited}
        onChange={(event) => setLimited(event.target.checked)}
      />
      {limited && (
        <FieldGroup legend="It may">
          {Object.entries(TOOLSET_LABELS).map(([toolset, label]) => (
            <Checkbox
              key={toolset}
              name="toolsets"
              value={toolset}
              label={label}
              defaultChecked={chosen?.includes(toolset)}
            />
          ))}
          {kind === "hermes" && (
            <TextField
              name="own_toolsets"
              label="Other Hermes toolsets"
              autoCapitalize="none"
              defaultValue={chosen?.filter((name) => !Object.hasOwn(TOOLSET_LABELS, name)).join(" ")}
            />
          )}
        </FieldGroup>
      )}
    </>
  );
}
