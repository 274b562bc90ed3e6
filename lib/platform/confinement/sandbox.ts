import { chownSync, cpSync, existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { whyUnconfinable } from "@/lib/model/confinement";
import type { Confinement, ConfinementAbility } from "@/lib/model/views/confinement";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import { inside } from "./credentials";
import { Gateway } from "./gateway";
import { HARMLESS_DEVICES } from "./landlock";
import { CannotConfine, type Launcher } from "./launch";
import { Bounds, type Reach } from "./policy";
import { probe, type Tools } from "./probe";
import { accessAt, holdsLess, planOf, type Rule, realPathOf, type User } from "./rules";
import { StandIn } from "./stand-in";

const PROBE_AGAIN_MS = 30_000;
const HOME_VARIABLES = ["HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"];
const SSH_INCLUDES = "/etc/ssh/ssh_config.d";

export interface SandboxRequest extends Pick<Confinement, "level" | "network" | "nested">, Reach {
  user: User | undefined;
  /** The worker's environment, as it would be without confinement. */
  env: Environment;
  /** A folder that is this run's alone, and is removed with it. */
  runFolder: string;
  boardUrl: string;
  onRefusedHost(host: string): void;
}

/** Confines processes on one host. */
export class Confiner {
  readonly bounds: Bounds;
  private readonly probed = new Map<number | undefined, { tools: Tools; at: number }>();

  /** `landlock` is the path of its launcher, if that is not the packaged one. */
  constructor(
    private readonly home: Home,
    private readonly env: Environment,
    cliPath: string,
    private readonly landlock?: string,
  ) {
    this.bounds = new Bounds(home, env, cliPath);
  }

  /** While something is lacking, it is tried again now and then, so that installing it takes no restart. */
  ability(now: number): ConfinementAbility {
    const { at = now, tools: known } = this.probed.get(undefined) ?? {};
    if (known && !known.limits_network && now - at >= PROBE_AGAIN_MS) this.probed.clear();
    const { mechanism, limits_network, as_root, obstacle } = this.tools(undefined, now);
    return { mechanism, limits_network, as_root, obstacle };
  }

  /**
   * For git outside any run, in a folder that a worker could write. The level of that worker is not known, so git is
   * confined strictly unless it has to fetch. Where nothing confines, no worker was confined either.
   */
  launcherFor(folder: string, user: Partial<User> & { env: Environment }, { fetches = false } = {}): Launcher {
    const other = user.uid === undefined ? undefined : { uid: user.uid, gid: user.gid ?? user.uid };
    const { prefix, as_root: asRoot, limits_network: canGoOffline } = this.tools(other);
    const own: Rule[] = [
      ...[folder, `${folder}.draft`].map((path): Rule => ({ path, access: "write" })),
      // A checkout is in `checkouts/BOARD` of a work folder, which need not be the present one.
      { path: join(folder, "../../..", basename(this.home.stores)), access: "read" },
      ...devicesFor(this.tools(other)),
    ];
    const reach = { own, wanted: [], guarded: [] };
    const rules = (): Rule[] => this.bounds.rulesFor(fetches ? "standard" : "strict", reach, user.env, asRoot);
    const options = canGoOffline && !fetches ? ["--unshare-net"] : [];
    return (command) => (prefix ? [...prefix(rules(), { options }), "--", ...command] : command);
  }

  async open(request: SandboxRequest): Promise<Sandbox> {
    const sandbox = new Sandbox(this.bounds, this.tools(request.user), request);
    this.home.createWorkFolders();
    await sandbox.furnish(this.home.standIns).catch((error: unknown) => {
      sandbox.close();
      throw error;
    });
    return sandbox;
  }

  private tools(user: User | undefined, now = 0): Tools {
    const found = this.probed.get(user?.uid) ?? { tools: probe(this.env, user, this.landlock), at: now };
    this.probed.set(user?.uid, found);
    return found.tools;
  }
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
    const { rules } = tools.mechanism === "landlock" ? planOf(this.rules([])) : { rules: [] };
    const isClosed = (path: string): boolean =>
      accessAt(rules, realPathOf(path)) === "write" && holdsLess(rules, realPathOf(path));
    const own = (name: string): string => {
      const folder = join(runFolder, name);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (user) chownSync(folder, user.uid, user.gid);
      return folder;
    };

    if (level === "strict" || isClosed(env.TMPDIR ?? "/tmp")) this.env.TMPDIR = own("tmp");
    if (level === "strict") {
      const cache = own("cache");
      const caches = { npm_config_cache: join(cache, "npm"), GOMODCACHE: join(cache, "go-mod") };
      const defaults = Object.entries({ ...caches, CLAUDE_CODE_TMPDIR: own("tmp") });
      Object.assign(this.env, { XDG_CACHE_HOME: cache }, Object.fromEntries(defaults.filter(([name]) => !env[name])));
    }
    const closed = HOME_VARIABLES.flatMap((name) => (env[name] && isClosed(env[name]) ? [name] : []));
    if (level === "standard" && !user && closed.length > 0) {
      const originals = Object.fromEntries(closed.map((name) => [name, realPathOf(env[name] ?? "")]));
      this.standIn = StandIn.take(standIns, originals, rules);
      Object.assign(this.env, this.standIn.env);
    }
    const includes = tools.mechanism === "bubblewrap" && !tools.as_root ? inside(SSH_INCLUDES) : [];
    if (includes.length > 0) this.extras.push("--ro-bind", copySshIncludes(own("ssh"), includes, user), SSH_INCLUDES);
    if (network) {
      const { boardUrl, onRefusedHost: onRefusal } = request;
      this.gateway = await Gateway.open({ tools, user, boardUrl, hosts: network, onRefusal });
      Object.assign(this.env, this.gateway.env);
    }
  }

  close(): void {
    const { gateway, standIn } = this;
    this.standIn = undefined;
    gateway?.close();
    standIn?.release();
  }

  private rules(folders: string[]): Rule[] {
    const { request, tools } = this;
    const level = request.level === "strict" ? "strict" : "standard";
    const writable = [...folders, request.runFolder, this.standIn?.folder ?? []].flat();
    const own = [...request.own, ...devicesFor(tools), ...writable.map((path): Rule => ({ path, access: "write" }))];
    // Codex's sandbox must write to /tmp itself, whatever TMPDIR says.
    if (request.nested && level === "strict") own.push({ path: "/tmp", access: "hidden" });
    return this.bounds.rulesFor(level, { ...request, own }, request.env, tools.as_root);
  }
}

function devicesFor({ mechanism }: Tools): Rule[] {
  return mechanism === "landlock" ? HARMLESS_DEVICES.map((path) => ({ path, access: "write" })) : [];
}

/** In a user namespace root's files seem to be nobody's, and SSH refuses to include settings that are a stranger's. */
function copySshIncludes(folder: string, files: string[], user: User | undefined): string {
  for (const file of files.filter(existsSync)) {
    const copy = join(folder, file.slice(SSH_INCLUDES.length));
    try {
      cpSync(file, copy, { dereference: true, force: false });
      if (user) chownSync(copy, user.uid, user.gid);
    } catch {
      // SSH could not have read it either.
    }
  }
  return folder;
}
