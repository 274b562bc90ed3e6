import { z } from "zod";
import * as field from "@/lib/model/fields";
import { hostJson } from "@/lib/model/json-columns";
import { peerHealth } from "@/lib/model/views/hosts";
import { write } from "@/lib/platform/context";
import { offersOf } from "@/lib/runs/lanes";
import { loadHost } from "./store";

export const notePeers = write({
  summary: "Record how this host found the peers of its a2a lanes, for the fleet probe",
  route: "POST /runners/peers",
  access: ["supervise"],
  input: z.strictObject({ peers: z.array(peerHealth.extend({ lane: field.name })).max(1000) }),
  output: z.object({}),
  async run(ctx, { peers }) {
    const host = await loadHost(ctx, ctx.actor.host ?? "");
    const found = new Map(peers.map(({ lane, ...health }) => [lane, health]));
    const offers = hostJson.offers.write(
      offersOf(host).map((offer) => ({ ...offer, peer: found.get(offer.name) ?? offer.peer })),
    );
    if (offers !== host.offers) await ctx.db.host.update({ where: { name: host.name }, data: { offers } });
    return {};
  },
});
