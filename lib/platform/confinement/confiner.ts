import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { ConfinementAbility } from "@/lib/model/views/confinement";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import type { Launcher } from "./launch";
import { Bounds } from "./policy";
import { probe, type Tools } from "./probe";
import type { Placed, Rule, User } from "./rules";
import { devicesFor, Sandbox, type SandboxRequest } from "./sandbox";
import { lendSshIncludes } from "./ssh";

const PROBE_AGAIN_MS = 30_000;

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
    const rules = (): Placed[] => this.bounds.rulesFor(fetches ? "standard" : "strict", reach, user.env, asRoot);
    const options = canGoOffline && !fetches ? ["--unshare-net"] : [];
    return (command) => (prefix ? [...prefix(rules(), { options }), "--", ...command] : command);
  }

  /**
   * For git in a store or in the person's repository. A standard worker can write the person's git settings, by which git
   * runs programs. So git keeps the person's keys and network, and loses only the data folder and the cards' work.
   */
  forRepository(folders: () => string[]): { launcher?: Launcher; env: Environment } {
    const tools = this.tools(undefined);
    const { prefix } = tools;
    if (!prefix) return { env: {} };
    this.home.createWorkFolders();
    const scratch = join(this.home.stores, "tmp");
    const needsScratch = tools.mechanism === "landlock";
    if (needsScratch) mkdirSync(scratch, { recursive: true, mode: 0o700 });
    const options = lendSshIncludes(tools, () => join(this.home.standIns, "ssh"));
    const rules = (): Placed[] => this.bounds.rulesForRepository([this.home.stores, ...folders()]);
    return {
      launcher: (command) => [...prefix(rules(), { options }), "--", ...command],
      // Landlock closes the usual temporary folder if the data folder is in it.
      env: needsScratch ? { TMPDIR: scratch } : {},
    };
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
