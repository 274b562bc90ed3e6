import type { LaneSettings } from "./lanes";
import type { ConfineLevel, Confinement, ConfinementAbility, Mechanism } from "./views/confinement";

export const CONFINE_LEVELS = ["standard", "strict", "none"] as const;

export const SAMPLE_COMMAND = "muster sample work";

/** A host's own level, and what it is able to enforce. The ability is null until a runner has started there. */
export interface HostConfinement {
  level: ConfineLevel;
  ability: ConfinementAbility | null;
}

interface Wishes {
  confine?: ConfineLevel | null;
  network?: string[] | null;
  nested?: true;
}

/** Codex asks only before it leaves a sandbox of its own. Where every answer would be yes, it can do without that. */
export function wishesOf(kind: string, { confine, network, permissions, toolsets }: Partial<LaneSettings>): Wishes {
  const isFree = permissions === "allow" && (toolsets?.includes("edit") ?? true);
  return { confine, network, ...(kind === "codex" && !isFree && { nested: true }) };
}

/** A lane's own level wins over its host's. */
export function confinementOf({ confine, network = null, nested }: Wishes, host: HostConfinement): Confinement {
  const level = confine ?? host.level;
  return {
    level,
    mechanism: level === "none" ? null : (host.ability?.mechanism ?? null),
    network: level === "strict" ? network : null,
    ...(nested && level !== "none" && { nested }),
  };
}

/** The sample's programs are Muster's own, so they run even where nothing can confine them. */
export function isExempt(
  work: { sample: boolean; command: string | null },
  ability: ConfinementAbility | null,
): boolean {
  return work.sample && work.command === SAMPLE_COMMAND && ability?.mechanism === null;
}

/** Why a host cannot enforce this, with the way to mend that. Null if it can, or has not said yet. */
export function whyUnconfinable(
  { level, network, nested }: Confinement,
  ability: ConfinementAbility | null,
): string | null {
  if (level === "none" || !ability) return null;
  const obstacle = ability.obstacle ? ` ${ability.obstacle}` : "";
  if (!ability.mechanism) {
    return `Nothing on this host can confine a worker.${obstacle} Install bubblewrap and allow user namespaces, or use Linux 5.19 or later with Landlock. An admin can instead set the confinement to none, for a lane or the host.`;
  }
  if (nested && ability.mechanism !== "bubblewrap") {
    return `Codex's own sandbox starts only inside bubblewrap.${obstacle} Install that on this host, or set the lane's permissions to allow, with which Muster's confinement alone holds Codex.`;
  }
  if (network === null || ability.limits_network) return null;
  return `Only bubblewrap, with nsenter from util-linux, can limit a worker's network.${obstacle} Install them on this host, or let the lane reach any network.`;
}

const MECHANISM_NAMES: Record<Mechanism, string> = {
  bubblewrap: "bubblewrap",
  landlock: "Landlock",
  "sandbox-exec": "sandbox-exec (untried)",
};

export function describeConfinement({ level, mechanism: by, network }: Confinement): string {
  if (level === "none") return "not confined";
  const reach = network ? `, reaching only ${["the board", ...network].join(", ")}` : "";
  return `${level}${by ? `, by ${MECHANISM_NAMES[by]}` : ""}${reach}`;
}

/** What is in force does not stop these things. Each completes the words "A worker can". */
export function gapsOf({ level, mechanism: by, network }: Confinement, asRoot: boolean): string[] {
  if (level === "none") return ["do all that its user can, such as read the data folder and act as the owner"];
  const gaps: [applies: boolean, gap: string][] = [
    [level === "standard", "read the keys in its home, and change files there that you or Muster later run"],
    [level === "standard" && asRoot, "as root, change the system and read its disks"],
    [level === "strict", "read files that are not in a known place for credentials, and its agent's own sign-in"],
    [network === null, "reach the network"],
    [level === "standard" || by !== "bubblewrap", "use its user's services, such as Docker, through their sockets"],
    [true, "see and signal its user's other processes"],
    [by === "landlock", "change the modes and times of files that it cannot write, and before Linux 6.2 empty them"],
  ];
  return gaps.flatMap(([applies, gap]) => (applies ? gap : []));
}

/** For the reviewer of a card, since such a worker could have changed what its checks rest on. */
export function warnOfUnconfined(runs: { confinement: Confinement | null; claimed_by: string }[]): string | null {
  const lanes = new Set(runs.flatMap((run) => (run.confinement?.level === "none" ? run.claimed_by : [])));
  if (lanes.size === 0) return null;
  return `${[...lanes].join(", ")} worked on this card unconfined, and so could reach the data folder and other cards' work.`;
}
