import type { LaneConfig, LaneKind } from "./lanes";

export type LaneSetting = keyof LaneConfig;

/** A lane that starts no worker still has its gates run. */
const ANY: LaneSetting[] = ["roles", "max_runtime_seconds", "confine"];
const WORKER: LaneSetting[] = [
  ...ANY,
  "env",
  "pass_env",
  "secret_env",
  "stall_seconds",
  "cooldown_seconds",
  "daily_tokens",
  "daily_usd",
  "daily_runs",
  "run_as",
  "network",
  "readable",
  "writable",
  "model",
  "effort",
];
const AGENT: LaneSetting[] = [...WORKER, "toolsets", "permissions"];

/** The settings that mean something to each kind of lane. */
const SETTINGS: Record<LaneKind, LaneSetting[]> = {
  command: [...WORKER, "provider", "command", "finish_on_exit", "hermes_aliases"],
  manual: ANY,
  hermes: [...AGENT, "provider", "program", "profile"],
  opencode: [...AGENT, "provider", "program"],
  claude: [...AGENT, "program"],
  codex: [...AGENT, "provider", "program"],
  // ACP has no way to limit an agent's tools.
  acp: [...WORKER, "permissions", "provider", "command"],
  plugin: [...AGENT, "provider", "plugin", "finish_on_exit"],
  // A peer gets no token for the board, and A2A reports no usage.
  a2a: [
    "url",
    "confine",
    "env",
    "pass_env",
    "secret_env",
    "max_runtime_seconds",
    "stall_seconds",
    "cooldown_seconds",
    "daily_runs",
  ],
};

export function takesSetting(kind: LaneKind, setting: string): boolean {
  return SETTINGS[kind].some((name) => name === setting);
}
