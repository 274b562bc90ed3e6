import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { launcherPath } from "@deepseek-ai/node-addon-landlock-run";
import { firstLine } from "@/lib/model/format";
import type { ConfinementAbility, Mechanism } from "@/lib/model/views/confinement";
import type { Environment } from "@/lib/platform/system/environment";
import { findPrograms } from "@/lib/platform/system/programs";
import { isShortage } from "@/lib/platform/system/shortage";
import { bubblewrapArguments } from "./bubblewrap";
import { landlockArguments } from "./landlock";
import { capabilitiesOfRoot, type Placed, type Plan, planOf, type User } from "./rules";
import { seatbeltArguments } from "./seatbelt";

const PROBE_MS = 20_000;

export interface Tools extends ConfinementAbility {
  /** The start of a command line that confines the rest of it. Null where nothing can. */
  prefix: ((rules: Placed[], bubblewrap?: { options?: string[]; nested?: true }) => string[]) | null;
  bwrap?: string;
  nsenter?: string;
}

/** Finds out what can confine a user's processes here by running each mechanism, since one that is there may not start. */
export function probe(env: Environment, user?: User, landlock: string = launcherPath()): Tools {
  const asRoot = (user?.uid ?? process.getuid?.()) === 0;
  const open: Placed[] = [{ path: "/", access: "write", isFolder: true }];
  const planned = (rules: Placed[]): Plan => planOf(rules, asRoot ? undefined : user);
  const failure = (...[program = "", ...args]: string[]): string | null => {
    const options = { ...user, env: {} as NodeJS.ProcessEnv, cwd: "/", encoding: "utf8", timeout: PROBE_MS } as const;
    const { status, stderr, error } = spawnSync(program, [...args, "--", "/bin/sh", "-c", ":"], options);
    if (isShortage(error)) throw error;
    return status === 0 ? null : firstLine(stderr || error?.message || `it ended with ${status}`, 300);
  };
  const tools = (mechanism: Mechanism | null, prefix: Tools["prefix"], obstacle: string | null): Tools => ({
    ...{ mechanism, prefix, obstacle },
    ...{ limits_network: false, as_root: asRoot },
  });

  if (process.platform === "darwin") {
    const seatbelt = (rules: Placed[]): string[] => ["/usr/bin/sandbox-exec", ...seatbeltArguments(planned(rules))];
    const problem = failure(...seatbelt(open));
    return problem ? tools(null, null, `sandbox-exec fails (${problem}).`) : tools("sandbox-exec", seatbelt, null);
  }
  const landlocked = (rules: Placed[]): string[] => [landlock, ...landlockArguments(planned(rules))];
  const noLandlock = failure(...landlocked(open));
  const [bwrap] = findPrograms("bwrap", env);
  let obstacle = "Bubblewrap is not installed.";
  if (bwrap) {
    const wrapped: Tools["prefix"] = (rules, { options = [], nested } = {}) => {
      const start = (plan: Plan): string[] => [bwrap, ...bubblewrapArguments(plan, asRoot), ...options];
      if (!asRoot) return start(planned(rules));
      // Workers that share a user namespace reach each other's files through /proc, unless Landlock parts them. In one
      // of its own root has no power over other users' files, but it can mount, as a nested sandbox must.
      if (noLandlock || nested) return [...start(planOf(rules, { uid: 0, gid: 0 })), "--unshare-user"];
      return [...start(planned(rules)), "--", ...landlocked(open)];
    };
    const offline = failure(...wrapped(open, { options: ["--unshare-net"] }));
    const problem = offline && failure(...wrapped(open));
    const [nsenter] = findPrograms("nsenter", env);
    if (!problem) {
      const lack = offline ? `Bubblewrap cannot make a network here (${offline}).` : null;
      return { ...tools("bubblewrap", wrapped, lack), bwrap, nsenter, limits_network: !offline && Boolean(nsenter) };
    }
    obstacle = `Bubblewrap does not start (${problem}).`;
  }
  if (noLandlock) return tools(null, null, `${obstacle} Landlock does not work (${noLandlock}).`);
  if (!asRoot) return tools("landlock", landlocked, obstacle);
  // With all its capabilities, root reads other workers' environments in spite of Landlock.
  const [setpriv = "setpriv"] = findPrograms("setpriv", env);
  const lessened = (rules: Placed[]): string[] => {
    const kept = capabilitiesOfRoot(rules).map((name) => `+${name}`);
    return [setpriv, "--inh-caps=-all", `--bounding-set=-all,${kept.join()}`, "--", ...landlocked(rules)];
  };
  const problem = failure(...lessened(open));
  if (!problem) return tools("landlock", lessened, obstacle);
  if (!mayReadAnyProcess()) return tools("landlock", landlocked, obstacle);
  return tools(null, null, `${obstacle} For root, Landlock needs setpriv from util-linux (${problem}).`);
}

/** Root in a container usually may not. */
function mayReadAnyProcess(): boolean {
  const [sysAdmin, perfmon] = [1n << 21n, 1n << 38n];
  const effective = /^CapEff:\s*(\w+)/m.exec(readFileSync("/proc/self/status", "utf8"))?.[1] ?? "0";
  return (BigInt(`0x${effective}`) & (sysAdmin | perfmon)) !== 0n;
}
