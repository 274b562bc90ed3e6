import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { confinementOf, wishesOf } from "@/lib/model/confinement";
import type { LaneKind } from "@/lib/model/lanes";
import type { Rule, Sandbox } from "@/lib/platform/confinement";
import type { Environment } from "@/lib/platform/system/environment";
import type { Store } from "@/lib/platform/workspaces";
import type { RunLink } from "./run-link";
import type { WorkerUser } from "./worker-user";

interface RunSetting {
  runFolder: string;
  env: Environment;
  user: WorkerUser | undefined;
}

/** Opens the sandbox that all of a run's processes share. */
export async function openSandbox(link: RunLink, { runFolder, env, user }: RunSetting): Promise<Sandbox> {
  const { host, assignment, output } = link;
  const { home } = host;
  const { lane, card, subject } = assignment;
  const { level, network, nested } = confinementOf(wishesOf(lane.kind, lane.config), {
    level: "standard",
    ability: null,
  });
  const canNest = lane.kind === "codex" && host.confiner.ability(host.clock.elapsed()).mechanism === "bubblewrap";
  const rules = (access: Rule["access"], paths: string[]): Rule[] => paths.map((path) => ({ path, access }));
  const fromHome = (path: string): string => path.replace(/^~(?=\/|$)/, env.HOME ?? "~");

  const state = agentState(lane.kind, env);
  // A strict worker could not make them, and an agent's first start needs them.
  if (level === "strict" && !user) for (const folder of state.folders) mkdirSync(folder, { recursive: true });
  const isScript = subject === "job" && lane.name === "";
  const refused = new Set<string>();

  mkdirSync(runFolder, { recursive: true });
  return host.confiner.open({
    ...{ level, network, nested: canNest || nested, user: user && { uid: user.uid, gid: user.gid }, env, runFolder },
    own: rules("read", [
      ...(isScript ? [home.path("scripts")] : []),
      ...(lane.kind === "plugin" ? [home.path("plugins")] : []),
    ]),
    wanted: [
      ...rules("read", lane.config.readable.map(fromHome)),
      ...rules("write", [...lane.config.writable.map(fromHome), ...state.folders, ...state.files]),
      ...rules("write", card.workspace_kind === "dir" && card.workspace_path ? [card.workspace_path] : []),
    ],
    guarded: [],
    boardUrl: host.apiUrl,
    onRefusedHost(name) {
      if (!refused.has(name)) void output.note(`${name} is not among the hosts that this lane may reach`);
      refused.add(name);
    },
  });
}

/** A checkout borrows its objects from the store, and its worker must leave the person's repository alone. */
export function admitStore(sandbox: Sandbox, { path, place }: Store): void {
  sandbox.lend(path);
  sandbox.guard(place?.folders ?? []);
}

/** Where an agent keeps its sign-in, settings and conversations. */
function agentState(kind: LaneKind, env: Environment): { folders: string[]; files: string[] } {
  const at = (variable: string, usual: string): string => resolve(env[variable] || join(env.HOME ?? "/", usual));
  const xdg = [
    at("XDG_DATA_HOME", ".local/share"),
    at("XDG_STATE_HOME", ".local/state"),
    at("XDG_CONFIG_HOME", ".config"),
  ];
  const folders: Partial<Record<LaneKind, string[]>> = {
    hermes: [at("HERMES_HOME", ".hermes")],
    claude: [at("CLAUDE_CONFIG_DIR", ".claude")],
    codex: [at("CODEX_HOME", ".codex")],
    opencode: xdg.map((folder) => join(folder, "opencode")),
  };
  return { folders: folders[kind] ?? [], files: kind === "claude" ? [join(env.HOME ?? "/", ".claude.json")] : [] };
}
