import type { ReactNode } from "react";
import { Checkbox, FieldGroup, FieldRow, MoreOptions, TextField } from "@/components/ui/fields";
import { UNMETERED_DAILY_RUNS } from "@/lib/model/budgets";
import { takesSetting } from "@/lib/model/lane-kinds";
import { PEER_QUIET_SECONDS } from "@/lib/model/peers";
import type { LaneView } from "@/lib/model/views/fleet";
import { DailyBudgetFields } from "./daily-budget";
import { EnvironmentFields } from "./environment";
import { ConfinementFields } from "./lane-confinement";
import type { SettingProps } from "./lane-values";

type LaneRole = LaneView["roles"][number];

const ROLES: Record<LaneRole, string> = { orchestrator: "Route other cards", reviewer: "Review other lanes’ work" };

export function MoreFields({ kind, settings }: SettingProps): ReactNode {
  const worker = takesSetting(kind, "env");
  return (
    <MoreOptions>
      {takesSetting(kind, "program") && (
        <TextField
          name="program"
          label="Program"
          placeholder="The one on the PATH"
          autoCapitalize="none"
          defaultValue={settings?.program ?? ""}
        />
      )}
      {takesSetting(kind, "hermes_aliases") && (
        <Checkbox
          name="hermes_aliases"
          label="Set the HERMES_KANBAN_ variables too"
          hint="For scripts that were written for Hermes’ board."
          defaultChecked={settings?.hermes_aliases}
        />
      )}
      <LimitFields kind={kind} settings={settings} />
      <ConfinementFields kind={kind} settings={settings} />
      {worker && (
        <>
          <EnvironmentFields of={settings} />
          <TextField
            name="pass_env"
            label="Variables to pass on"
            hint="Names from the dispatcher’s own environment."
            defaultValue={settings?.pass_env.join(" ")}
          />
        </>
      )}
    </MoreOptions>
  );
}

export function LimitFields({ kind, settings, remote }: SettingProps & { remote?: boolean }): ReactNode {
  const worker = takesSetting(kind, "env");
  return (
    <>
      {takesSetting(kind, "roles") && (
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
      )}
      <FieldRow>
        <TextField
          name="max_runtime_seconds"
          label="Run time, in seconds"
          type="number"
          placeholder="As the board says"
          defaultValue={settings?.max_runtime_seconds ?? ""}
        />
        {worker && (
          <>
            {!remote && (
              <TextField
                name="stall_seconds"
                label="Longest silence, in seconds"
                type="number"
                placeholder={kind === "a2a" ? String(PEER_QUIET_SECONDS) : "No limit"}
                defaultValue={settings?.stall_seconds ?? ""}
              />
            )}
            <TextField
              name="cooldown_seconds"
              label="Rate-limit pause, in seconds"
              type="number"
              defaultValue={settings?.cooldown_seconds}
            />
            {!remote && takesSetting(kind, "run_as") && (
              <TextField
                name="run_as"
                label="Run as user"
                placeholder="The server’s own"
                autoCapitalize="none"
                defaultValue={settings?.run_as ?? ""}
              />
            )}
            <DailyBudgetFields
              budget={settings}
              runsOnly={!takesSetting(kind, "daily_tokens")}
              runsHint={kind === "command" ? undefined : `Left empty, ${UNMETERED_DAILY_RUNS} if it reports no usage.`}
            />
          </>
        )}
      </FieldRow>
    </>
  );
}
