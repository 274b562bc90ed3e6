import { chownSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { whyUnconfinable } from "@/lib/model/confinement";
import type { Confinement } from "@/lib/model/views/confinement";
import type { Environment } from "@/lib/platform/system/environment";
import type { ProcessIdentity } from "@/lib/platform/system/processes";
import { Gateway } from "./gateway";
import { HARMLESS_DEVICES } from "./landlock";
import { CannotConfine, type Launcher } from "./launch";
import type { Bounds, Reach } from "./policy";
import type { Tools } from "./probe";
import { accessAt, holdsLess, type Placed, planOf, type Rule, realPathOf, type User } from "./rules";
import { lendSshIncludes } from "./ssh";
import { StandIn } from "./stand-in";

const HOME_VARIABLES = ["HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"];

export interface SandboxRequest extends Pick<Confinement, "level" | "network" | "nested">, Reach {
  user: User | undefined;
  /** The worker's environment, as it would be without confinement. */
  env: Environment;
  /** A folder that is this run's alone, and is removed with it. */
  runFolder: string;
  boardUrl: string;
  onRefusedHost(host: string): void;
}

/** The confinement of one run: its worker, its gates, its set-up commands, and git in its folders. */
export class Sandbox {
  readonly inForce: Confinement;
  /** Variables to add to the worker's environment. */
  readonly env: Record<string, string> = {};
  private readonly obstacle: string | null;
  private readonly extras: string[] = [];
  private gateway: Gateway | undefined;
  private standIn: StandIn | undefined;

  constructor(
    private readonly bounds: Bounds,
    private readonly tools: Tools,
    private readonly request: SandboxRequest,
  ) {
    const { level, network, nested } = request;
    this.inForce = { level, network, nested, mechanism: level === "none" ? null : tools.mechanism };
    this.obstacle = whyUnconfinable(this.inForce, tools);
  }

  /** What it launches may write these folders of the run's, besides what the request allows. */
  in(...folders: string[]): Launcher {
    return (command, { isWorker = false } = {}) => {
      if (this.obstacle && (isWorker || this.tools.prefix)) throw new CannotConfine(this.obstacle);
      const { prefix, mechanism } = this.tools;
      if (!prefix || this.request.level === "none") return command;
      const session = isWorker && mechanism === "bubblewrap" ? ["--new-session", "--die-with-parent"] : [];
      const confined = prefix(this.rules(folders), {
        options: [...this.extras, ...session],
        nested: this.request.nested,
      });
      return [...(this.gateway?.prefix ?? []), ...confined, "--", ...command];
    };
  }

  /** Lets later processes read a folder of Muster's, such as the store that a checkout borrows from. */
  lend(folder: string): void {
    this.request.own.push({ path: folder, access: "read" });
  }

  /** Keeps later processes from writing these folders. */
  guard(folders: string[]): void {
    this.request.guarded.push(...folders);
    this.standIn?.guard(folders.map(realPathOf));
  }

  /** Says that the run may be about to end, or that it goes on after all. */
  setLeaving(isLeaving: boolean): void {
    this.standIn?.setLeaving(isLeaving);
  }

  /** Why a worker could not make files in a folder that a card names. */
  whyClosed(folder: string): string | null {
    if (!this.inForce.mechanism) return null;
    const [{ rules }, real] = [planOf(this.rules([])), realPathOf(folder)];
    const access = accessAt(rules, real);
    if (access !== "write") return `is ${access === "read" ? "read-only for" : "hidden from"} a confined worker`;
    const isClosed = this.tools.mechanism === "landlock" && holdsLess(rules, real);
    return isClosed ? "holds a folder of Muster's, so Landlock allows no new file directly in it" : null;
  }

  async furnish(standIns: string): Promise<void> {
    const { tools, request } = this;
    const { level, network, env, user, runFolder } = request;
    if (!this.inForce.mechanism || this.obstacle) return;
    const { rules } = tools.mechanism === "landlock" && level === "standard" ? planOf(this.rules([])) : { rules: [] };
    const isClosed = (path: string): boolean => {
      const real = rules.length > 0 && realPathOf(path);
      return real && accessAt(rules, real) === "write" ? holdsLess(rules, real) : false;
    };
    const own = (name: string): string => {
      const folder = join(runFolder, name);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (user) chownSync(folder, user.uid, user.gid);
      return folder;
    };

    if (level === "strict" || isClosed(env.TMPDIR ?? "/tmp")) this.env.TMPDIR = own("tmp");
    if (level === "strict") {
      const cache = join(own("tmp"), "cache");
      const caches = { npm_config_cache: join(cache, "npm"), GOMODCACHE: join(cache, "go-mod") };
      const defaults = Object.entries({ ...caches, CLAUDE_CODE_TMPDIR: own("tmp") });
      Object.assign(this.env, { XDG_CACHE_HOME: cache }, Object.fromEntries(defaults.filter(([name]) => !env[name])));
    }
    const closed = HOME_VARIABLES.flatMap((name) => (env[name] && isClosed(env[name]) ? [name] : []));
    if (level === "standard" && !user && closed.length > 0) {
      const originals = Object.fromEntries(closed.map((name) => [name, realPathOf(env[name] ?? "")]));
      this.standIn = await StandIn.take(standIns, originals, rules);
      Object.assign(this.env, this.standIn.env);
    }
    this.extras.push(...lendSshIncludes(tools, () => own("ssh"), user));
    if (network) {
      const { boardUrl, onRefusedHost: onRefusal } = request;
      this.gateway = await Gateway.open({ tools, user, boardUrl, hosts: network, onRefusal });
      Object.assign(this.env, this.gateway.env);
    }
  }

  /** `kept` are the processes that outlive the run. */
  close(kept: ProcessIdentity[] = []): void {
    const { gateway, standIn } = this;
    this.standIn = undefined;
    gateway?.close();
    standIn?.release(kept);
  }

  private rules(folders: string[]): Placed[] {
    const { request, tools } = this;
    const level = request.level === "strict" ? "strict" : "standard";
    const writable = [...folders, request.runFolder, this.standIn?.folder ?? []].flat();
    const own = [...request.own, ...devicesFor(tools), ...writable.map((path): Rule => ({ path, access: "write" }))];
    // Codex's sandbox must write to /tmp itself, whatever TMPDIR says.
    if (request.nested && level === "strict") own.push({ path: "/tmp", access: "hidden" });
    return this.bounds.rulesFor(level, { ...request, own }, request.env, tools.as_root);
  }
}

export function devicesFor({ mechanism }: Tools): Rule[] {
  return mechanism === "landlock" ? HARMLESS_DEVICES.map((path) => ({ path, access: "write" })) : [];
}
