import { Refusal } from "./errors";
import { type LaneSetting, takesSetting } from "./lane-kinds";
import { DEFAULT_LANE_CONFIG, LANE_KINDS, type LaneConfig, type LaneKind, TOOLSETS } from "./lanes";
import { tokenVariable } from "./peers";

const NEEDS: Partial<Record<LaneKind, [LaneSetting, string]>> = {
  command: ["command", "A command lane needs a command. For people and outside claimers, choose the kind manual."],
  acp: ["command", "An acp lane needs a command: the shell line that starts the agent in its ACP mode."],
  a2a: ["url", "An a2a lane needs a url: the address of its peer."],
  plugin: ["plugin", "A plugin lane needs a plugin: the name of a module in the plugins folder, without .mjs."],
};

/**
 * The settings that the server decides for a lane, wherever it runs. The rest belong to the host that starts its
 * workers.
 */
export const BOARD_SETTINGS: readonly LaneSetting[] = [
  "roles",
  "max_runtime_seconds",
  "cooldown_seconds",
  "daily_tokens",
  "daily_usd",
  "daily_runs",
];

function isDefault(config: LaneConfig, setting: LaneSetting): boolean {
  return JSON.stringify(config[setting]) === JSON.stringify(DEFAULT_LANE_CONFIG[setting]);
}

export function boardSettingsOf(config: LaneConfig): Partial<LaneConfig> {
  return Object.fromEntries(BOARD_SETTINGS.map((setting) => [setting, config[setting]]));
}

/** Refuses a lane that could not start, or a change that would be ignored. */
export function checkConfig(kind: LaneKind, config: LaneConfig, changed: LaneSetting[]): void {
  for (const setting of changed) {
    if (takesSetting(kind, setting) || isDefault(config, setting)) continue;
    const kinds = LANE_KINDS.filter((other) => takesSetting(other, setting)).join(", ");
    const instead =
      setting === "command" && takesSetting(kind, "program") ? " To name its executable, set program." : "";
    const message = `A lane of the kind ${kind} takes no ${setting}. These kinds do: ${kinds}.${instead}`;
    throw new Refusal("invalid", message, { field: setting });
  }
  const need = NEEDS[kind];
  if (need && !config[need[0]]) throw new Refusal("invalid", need[1], { field: need[0] });

  // Were it to rest on the host's level, a change there would open the network unseen.
  if (config.network && config.confine !== "strict") {
    const message = "Only a lane that is itself strict can limit its network. Give it confine strict, or network any.";
    throw new Refusal("invalid", message, { field: "network" });
  }

  const unknown = config.toolsets?.find((name) => !TOOLSETS.some((toolset) => toolset === name));
  if (unknown && kind !== "hermes") {
    throw new Refusal("invalid", `There is no toolset "${unknown}". Choose from ${TOOLSETS.join(", ")}.`, {
      field: "toolsets",
    });
  }
  if (kind === "codex") checkCodexTools(config);
}

/** Refuses to send a peer's token to a new origin, unless the token is among the variables `given` with the new URL. */
export function checkPeerMove(before: LaneConfig, after: LaneConfig, given: string[]): void {
  const name = tokenVariable(after);
  if (!name || !before.url || !after.url || given.includes(name)) return;
  if (!(name in before.env) && !before.pass_env.includes(name)) return;
  const { origin } = new URL(before.url);
  if (origin === new URL(after.url).origin) return;
  const message = `The lane's ${name} was given for ${origin}. With the new url, give a token again or remove that variable.`;
  throw new Refusal("invalid", message, { field: "url" });
}

/** Codex's tools do not divide as the toolsets do, and a limit that would not hold is worse than a refusal. */
function checkCodexTools({ toolsets, permissions }: LaneConfig): void {
  if (toolsets?.includes("read") && !toolsets.includes("terminal")) {
    throw new Refusal("invalid", "Codex reads files through its shell, so its toolsets need terminal beside read.", {
      field: "toolsets",
    });
  }
  if (toolsets && !toolsets.includes("edit") && permissions !== "deny") {
    throw new Refusal(
      "invalid",
      "Codex can always ask to change a file, so without the toolset edit its permissions must be deny.",
      { field: "permissions" },
    );
  }
}
