import { markRoutable } from "@/lib/cards";
import { hostJson, laneJson } from "@/lib/model/json-columns";
import { configOf, DEFAULT_LANE_CONFIG } from "@/lib/model/lanes";
import { allowLaneAdvice } from "@/lib/model/placement";
import type { LaneOffer, Offer } from "@/lib/model/views/hosts";
import type { WriteContext } from "@/lib/platform/context";
import type { Host, Lane } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { offersOf, servedBy } from "@/lib/runs/lanes";

/** Decides which of its lanes a host may serve, and makes those that the board does not know yet. */
export async function decideOffers(ctx: WriteContext, host: Host, offered: LaneOffer[]): Promise<Offer[]> {
  const decided: Offer[] = [];
  const peers = new Map(offersOf(host).map(({ name, peer }) => [name, peer]));
  for (const offer of offered) {
    const lane = await ctx.db.lane.findUnique({ where: { name: offer.name } });
    const isOwn = lane?.remote === true && (await servedBy(ctx, lane.name)).every((other) => other.host === host.name);
    const refused = await whyRefused(ctx, host, offer, lane, isOwn);
    if (!refused && !lane) await addRemoteLane(ctx, host, offer);
    else if (!refused && lane && isOwn) {
      const config = laneJson.config.write({ ...configOf(lane), model: offer.model });
      const description = offer.description || undefined;
      await ctx.db.lane.update({ where: { name: lane.name }, data: { kind: offer.kind, description, config } });
    }
    decided.push({ ...offer, refused, peer: peers.get(offer.name) });
  }
  return decided;
}

async function whyRefused(
  ctx: WriteContext,
  host: Host,
  { name, kind }: LaneOffer,
  lane: Lane | null,
  isOwn: boolean,
): Promise<string | null> {
  const allowed = hostJson.allowedLanes.read(host);
  const allow = allowLaneAdvice(host.name, name);
  if (kind === "manual" || name === "none") return "A runner cannot serve such a lane.";
  if (allowed && !allowed.includes(name)) return `It is not among the lanes that this host may serve.${allow}`;
  if (!lane) return (await ctx.db.person.count({ where: { name } })) > 0 ? "A person has this name." : null;
  if (lane.kind !== kind && !isOwn) return `The board's lane of this name is of the kind ${lane.kind}, not ${kind}.`;
  // The runs of a lane with a role could route or review, and a host must not gain that just by picking the lane's
  // name.
  const { roles } = configOf(lane);
  if (roles.length === 0 || allowed || servedNow(host).includes(name)) return null;
  return `The board's lane of this name has the role ${roles.join(" and ")}.${allow}`;
}

export function servedNow(host: Host): string[] {
  return offersOf(host).flatMap(({ name, refused }) => (refused ? [] : name));
}

async function addRemoteLane(ctx: WriteContext, host: Host, offer: LaneOffer): Promise<void> {
  const { name, kind, description, model } = offer;
  const config = laneJson.config.write({ ...DEFAULT_LANE_CONFIG, model });
  await ctx.db.lane.create({ data: { name, kind, description, config, remote: true, createdAt: ctx.now } });
  await appendEvent(ctx, { kind: "lane_added", payload: { lane: name, kind, host: host.name } });
  await markRoutable(ctx, name);
}
