import { confinementOf, isExempt, whyUnconfinable, wishesOf } from "@/lib/model/confinement";
import { hostJson } from "@/lib/model/json-columns";
import { configOf } from "@/lib/model/lanes";
import type { ConfineLevel } from "@/lib/model/views/confinement";
import { type Context, readSetting } from "@/lib/platform/context";
import type { Lane } from "@/lib/platform/db";
import { offersOf } from "./offers";

/** Why no host can confine a lane's work, or with no lane a script's, and how to mend that. Null if some host can. */
export async function whyNoHostConfines(ctx: Context, lane: Lane | null): Promise<string | null> {
  const obstacles = [
    ...(lane?.remote ? [] : [await onServer(ctx, lane)]),
    ...(lane ? await onOtherHosts(ctx, lane.name) : []),
  ];
  return obstacles.includes(null) ? null : (obstacles[0] ?? null);
}

async function onServer(ctx: Context, lane: Lane | null): Promise<string | null> {
  const { confine: level = "standard", can_confine: ability = null } = await readSetting(ctx, "local_host");
  if (lane && isExempt({ sample: lane.sample, command: configOf(lane).command }, ability)) return null;
  const wishes = lane ? wishesOf(lane.kind, configOf(lane)) : {};
  return whyUnconfinable(confinementOf(wishes, { level, ability }), ability);
}

async function onOtherHosts(ctx: Context, lane: string): Promise<(string | null)[]> {
  const hosts = await ctx.db.host.findMany({ where: { revokedAt: null }, orderBy: { name: "asc" } });
  return hosts.flatMap((host) => {
    const offer = offersOf(host).find(({ name, refused }) => name === lane && !refused);
    if (!offer) return [];
    const own = { level: (host.confine ?? "standard") as ConfineLevel, ability: hostJson.canConfine.read(host) };
    const obstacle = whyUnconfinable(confinementOf(offer, own), own.ability);
    return [obstacle && `On ${host.name}: ${obstacle}`];
  });
}
