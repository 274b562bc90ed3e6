import { z } from "zod";
import { dailyBudget } from "./checks";
import * as field from "./fields";
import { laneJson } from "./json-columns";
import { secretMarks, secretNames } from "./secrets";
import { EFFORTS } from "./statuses";
import { confineLevel, confinement } from "./views/confinement";

/** Lanes whose worker is a conversation with an agent, which reports through the board's tools. */
export const AGENT_KINDS = ["hermes", "opencode", "claude", "codex", "acp"] as const;
export type AgentKind = (typeof AGENT_KINDS)[number];

export const LANE_KINDS = ["command", "manual", ...AGENT_KINDS, "plugin", "a2a"] as const;
export type LaneKind = (typeof LANE_KINDS)[number];

export function isAgentKind(kind: string): kind is AgentKind {
  return AGENT_KINDS.some((agent) => agent === kind);
}

/** What an agent can do besides use the board. Each preset maps these to the agent's own tools. */
export const TOOLSETS = ["read", "edit", "terminal", "web"] as const;

const PERMISSION_POLICIES = ["allow", "deny", "ask"] as const;

/** Roles that a lane can give to its runs' tokens. */
export const LANE_ROLES = ["orchestrator", "reviewer"] as const;

function isPeerUrl(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : null;
  return url !== null && /^https?:$/.test(url.protocol) && url.username === "" && url.password === "";
}

const hostPath = field.path.refine((path) => /^(\/|~\/|~$)/.test(path), "must start with / or ~/");

export const laneSettings = z.strictObject({
  command: field.requiredNote
    .refine((text) => !text.includes("\0"), "must not contain a NUL character")
    .nullable()
    .describe("The shell line that starts a worker, or an ACP agent"),
  finish_on_exit: z.boolean().describe("Exit code 0 completes the card, with the output as its summary"),
  roles: z.array(z.enum(LANE_ROLES)).describe("What this lane's workers may do besides their own card"),
  pass_env: z.array(field.variableName).max(200).describe("Variables passed on from the runner's environment"),
  max_runtime_seconds: z.int().min(1).max(31_622_400).nullable().describe("The limit of a run whose card sets none"),
  stall_seconds: z.int().min(1).max(31_622_400).nullable().describe("Stop a worker that is silent for this long"),
  cooldown_seconds: z.int().min(1).max(86_400).describe("How long a rate limit (exit code 75) pauses the lane"),
  ...dailyBudget,
  program: field.path.nullable().describe("A preset's executable, when it is not the one on the PATH"),
  profile: field.label.nullable().describe("The Hermes profile; the lane's name if omitted"),
  plugin: z
    .string()
    .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, "must be lower-case letters, digits, - or _")
    .nullable()
    .describe("A module in the plugins folder"),
  url: z
    .string()
    .trim()
    .max(2000)
    .refine(isPeerUrl, "must be an http or https URL, with no user name or password in it")
    .nullable()
    .describe("Where an A2A peer is: its address, or that of its agent card"),
  model: field.label.nullable().describe("The model of a card that names none"),
  provider: field.label.nullable().describe("That model's provider"),
  effort: z.enum(EFFORTS).nullable().describe("The reasoning effort of a card that names none"),
  toolsets: z
    .array(field.label)
    .max(100)
    .nullable()
    .describe(`Any of ${TOOLSETS.join(", ")}, or Hermes' own names; null for all`),
  permissions: z.enum(PERMISSION_POLICIES).describe("The answer when the agent asks to take an action"),
  run_as: z
    .string()
    .regex(/^[a-z_][\w.-]{0,63}$/i, "must be the name of a user")
    .nullable()
    .describe("The operating-system user of its workers"),
  confine: confineLevel.nullable().describe("How its workers and gates are confined; null for as its host says"),
  network: confinement.shape.network.describe("When strict, the only hosts that it reaches besides the board"),
  readable: z.array(hostPath).max(100).describe("When strict, more paths that it may read"),
  writable: z.array(hostPath).max(100).describe("When strict, more paths that it may write"),
  hermes_aliases: z.boolean().describe("Give a command the HERMES_KANBAN_ variables that old scripts read"),
});
export type LaneSettings = z.output<typeof laneSettings>;

export const laneConfig = laneSettings.extend({ env: field.environment, secret_env: secretMarks });
export type LaneConfig = z.output<typeof laneConfig>;

export const DEFAULT_LANE_CONFIG: LaneConfig = {
  command: null,
  finish_on_exit: false,
  roles: [],
  pass_env: [],
  max_runtime_seconds: null,
  stall_seconds: null,
  cooldown_seconds: 300,
  daily_tokens: null,
  daily_usd: null,
  daily_runs: null,
  program: null,
  profile: null,
  plugin: null,
  url: null,
  model: null,
  provider: null,
  effort: null,
  toolsets: null,
  permissions: "ask",
  run_as: null,
  confine: null,
  network: null,
  readable: [],
  writable: [],
  hermes_aliases: false,
  env: {},
  secret_env: {},
};

/** What may be shown of a lane's variables. */
export function variablesOf(config: Partial<LaneConfig>): { env_names: string[]; secret_names: string[] } {
  const { env = {}, pass_env = [], secret_env = {} } = config;
  const passed = Object.fromEntries(pass_env.map((name) => [name, undefined]));
  return { env_names: Object.keys(env).sort(), secret_names: secretNames({ ...passed, ...env }, secret_env) };
}

export function configOf(lane: { config: string }): LaneConfig {
  return { ...DEFAULT_LANE_CONFIG, ...laneJson.config.read(lane) };
}
