import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { hostJson } from "@/lib/model/json-columns";
import { HOST_LEASE_SECONDS } from "@/lib/model/limits";
import { gatePolicy, hostLabels, laneOffer } from "@/lib/model/views/hosts";
import { write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { decideOffers } from "./offers";
import { loadHost, requireSameVersion } from "./store";

export const announceHost = write({
  summary: "Say what this host offers",
  route: "POST /runners/host",
  access: ["supervise"],
  // The schema is not strict, so that a newer runner is told of the version mismatch, and not of an unknown field.
  input: z.object({
    version: field.label,
    labels: hostLabels,
    slots: z.int().min(1).max(10_000),
    gates: gatePolicy,
    lease_seconds: z.int().min(HOST_LEASE_SECONDS.least).max(HOST_LEASE_SECONDS.most),
    lanes: z.array(laneOffer).max(1000),
  }),
  output: z.object({ host: z.string(), refused: z.array(z.object({ lane: z.string(), reason: z.string() })) }),
  async run(ctx, { version, labels, slots, gates, lease_seconds: leaseSeconds, lanes }) {
    requireSameVersion(version);
    const host = await loadHost(ctx, ctx.actor.host ?? "");
    if (new Set(lanes.map(({ name }) => name)).size < lanes.length) {
      throw new Refusal("invalid", "Two lanes have the same name.", { field: "lanes" });
    }
    const offers = await decideOffers(ctx, host, lanes);
    const lists = {
      labels: hostJson.labels.write(labels),
      gates: hostJson.gates.write(gates),
      offers: hostJson.offers.write(offers),
    };
    await ctx.db.host.update({ where: { name: host.name }, data: { ...lists, version, slots, leaseSeconds } });
    await appendEvent(ctx, { kind: "fleet_host_updated", payload: { host: host.name } });
    return {
      host: host.name,
      refused: offers.flatMap(({ name, refused }) => (refused ? { lane: name, reason: refused } : [])),
    };
  },
});
