import { loadFleet } from "@/lib/fleet";
import { LOCAL_HOST } from "@/lib/model/access";
import { confinementOf, describeConfinement, gapsOf, whyUnconfinable } from "@/lib/model/confinement";
import { usualConfinement } from "@/lib/model/placement";
import type { Confinement, ConfinementAbility } from "@/lib/model/views/confinement";
import { probe, realPathOf } from "@/lib/platform/confinement";
import type { Context } from "@/lib/platform/context";
import type { Environment } from "@/lib/platform/system/environment";
import { isWithin } from "@/lib/platform/system/paths";
import { type Finding, ok, problem, warning } from "./finding";

/** For a runner's folder, whose lanes the server's doctor reports. */
export function checkMechanism(env: Environment): Finding[] {
  const ability = probe(env);
  return [assess("At the usual level, work here", confinementOf({}, { level: "standard", ability }), ability)];
}

/** Goes by what each host's runner has found, and tries for itself only if the server's is not running. */
export async function checkConfinement(ctx: Context, env: Environment): Promise<Finding[]> {
  const { hosts } = await loadFleet(ctx);
  const findings = hosts.flatMap((host) => {
    const isUntried = host.name === LOCAL_HOST && (host.state === "absent" || !host.can_confine);
    const ability = isUntried ? probe(env) : host.can_confine;
    if (host.state === "revoked" || !ability) return [];
    const inForce = ({ level, network, nested }: Confinement): Confinement =>
      confinementOf({ confine: level, network, nested }, { level, ability });
    const keyOf = (one: Confinement): string => `${describeConfinement(one)} ${whyUnconfinable(one, ability)}`;
    const usual = inForce(usualConfinement(host));
    const others = new Map<string, { confinement: Confinement; lanes: string[] }>();
    for (const lane of host.lanes) {
      const confinement = inForce(lane.confinement);
      const key = keyOf(confinement);
      if (key === keyOf(usual)) continue;
      others.set(key, { confinement, lanes: [...(others.get(key)?.lanes ?? []), lane.name] });
    }
    return [
      assess(`Work on ${host.name}`, usual, ability),
      ...[...others.values()].map(({ confinement, lanes }) =>
        assess(`The work of ${lanes.join(", ")} on ${host.name}`, confinement, ability),
      ),
    ];
  });
  const { root } = ctx.app.home;
  if (!env.HOME || !isWithin(realPathOf(root), realPathOf(env.HOME))) return findings;
  const message = `The home ${env.HOME} is in the data folder, so a confined worker has no home, and its agent no sign-in.`;
  return [
    ...findings,
    warning(message, `Give HOME a folder outside ${root}, or keep the data in a folder of its own.`),
  ];
}

function assess(what: string, confinement: Confinement, ability: ConfinementAbility): Finding {
  const obstacle = whyUnconfinable(confinement, ability);
  if (obstacle) return problem(`${what} waits, because it cannot be confined.`, obstacle);
  const gaps = `A worker can still ${gapsOf(confinement, ability.as_root).join("; ")}.`;
  if (confinement.level === "none") return warning(`${what} is not confined. ${gaps}`, "Choose --confine standard.");
  const better = confinement.mechanism === "landlock" ? ` ${ability.obstacle}` : "";
  return ok(`${what} is confined: ${describeConfinement(confinement)}.${better} ${gaps}`);
}
