import { inOrderOf } from "@/components/shared/ticks";
import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import { BOARD_SETTINGS } from "@/lib/model/lane-check";
import { takesSetting } from "@/lib/model/lane-kinds";
import type { LaneKind } from "@/lib/model/lanes";
import { PEER_TOKEN } from "@/lib/model/peers";
import type { Seen } from "@/lib/model/seen";
import type { LaneView } from "@/lib/model/views/fleet";
import { dailyBudgetOf } from "./daily-budget";
import { variableEdits, variablesSeen } from "./environment";
import { confinementSettingsOf } from "./lane-confinement";

export interface SettingProps {
  kind: LaneKind;
  settings?: LaneView["settings"];
}

type Settings = Omit<Input<"lanes.update">, "name" | "seen">;

export function laneSeen({ description, server_slots, settings }: LaneView): Seen {
  return { ...settings, description, server_slots, ...variablesSeen(settings) };
}

export function newLaneOf(values: FormValues): Input<"lanes.add"> {
  const kind = values.choice<LaneKind>("kind") ?? "command";
  const { env, secret_env } = variablesOf(values);
  const named = { name: values.text("name"), kind, description: values.text("description") };
  return { ...named, slots: values.number("slots") ?? null, ...settingsOf(kind, values), env, secret_env };
}

export function laneEdits({ kind, remote }: LaneView, values: FormValues): Settings & { seen: Seen } {
  const { server_slots: slots, ...edits } = values.edits({
    description: values.text("description"),
    server_slots: remote ? undefined : (values.number("slots") ?? null),
    ...settingsOf(kind, values, remote),
  });
  const variables = variablesOf(values);
  return { ...edits, ...variables, slots, seen: { ...edits.seen, ...variables.seen } };
}

function variablesOf(values: FormValues): ReturnType<typeof variableEdits> {
  const token = values.optional("peer_token")?.trim();
  return variableEdits(values, token ? { [PEER_TOKEN]: token } : {});
}

/** The settings in a lane's form that its kind takes. Of a remote lane, only those that the board decides. */
function settingsOf(kind: LaneKind, values: FormValues, remote = false): Settings {
  const text = (name: string): string | null => values.optional(name)?.trim() ?? null;
  const toolsets = inOrderOf(values.seen.toolsets, [...values.all("toolsets"), ...values.words("own_toolsets")]);
  const all: Settings = {
    command: values.optional("command") ?? null,
    finish_on_exit: values.checked("finish_on_exit"),
    hermes_aliases: values.checked("hermes_aliases"),
    profile: text("profile"),
    program: text("program"),
    plugin: text("plugin"),
    url: text("url"),
    model: text("model"),
    provider: text("provider"),
    effort: values.choice<NonNullable<Settings["effort"]>>("effort") ?? null,
    toolsets: values.checked("limited") ? toolsets : null,
    permissions: values.choice<NonNullable<Settings["permissions"]>>("permissions"),
    roles: inOrderOf(values.seen.roles, values.all<LaneView["roles"][number]>("roles")),
    run_as: text("run_as"),
    ...confinementSettingsOf(values),
    pass_env: values.words("pass_env"),
    max_runtime_seconds: values.number("max_runtime_seconds") ?? null,
    stall_seconds: values.number("stall_seconds") ?? null,
    cooldown_seconds: values.number("cooldown_seconds"),
    ...dailyBudgetOf(values),
  };
  const isOurs = (setting: string): boolean => !remote || BOARD_SETTINGS.some((own) => own === setting);
  return Object.fromEntries(Object.entries(all).filter(([setting]) => takesSetting(kind, setting) && isOurs(setting)));
}
