import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { hostJson } from "@/lib/model/json-columns";
import { HOST_LEASE_SECONDS } from "@/lib/model/limits";
import { confineLevel, confinementAbility } from "@/lib/model/views/confinement";
import { gatePolicy, hostLabels, laneOffer } from "@/lib/model/views/hosts";
import { readSetting, write, writeSetting } from "@/lib/platform/context";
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
    confine: confineLevel.default("standard"),
    lease_seconds: z.int().min(HOST_LEASE_SECONDS.least).max(HOST_LEASE_SECONDS.most),
    lanes: z.array(laneOffer).max(1000),
  }),
  output: z.object({ host: z.string(), refused: z.array(z.object({ lane: z.string(), reason: z.string() })) }),
  async run(ctx, { version, labels, slots, gates, confine, lease_seconds: leaseSeconds, lanes }) {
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
    await ctx.db.host.update({ where: { name: host.name }, data: { ...lists, version, slots, leaseSeconds, confine } });
    await appendEvent(ctx, { kind: "fleet_host_updated", payload: { host: host.name } });
    return {
      host: host.name,
      refused: offers.flatMap(({ name, refused }) => (refused ? { lane: name, reason: refused } : [])),
    };
  },
});

export const reportConfinement = write({
  summary: "Say what this host can confine its workers with",
  route: "POST /runners/confinement",
  access: ["supervise"],
  input: z.strictObject(confinementAbility.shape),
  output: z.object({}),
  async run(ctx, ability) {
    const name = ctx.actor.host ?? LOCAL_HOST;
    const server = name === LOCAL_HOST ? await readSetting(ctx, "local_host") : null;
    const known = server ? server.can_confine : hostJson.canConfine.read(await loadHost(ctx, name));
    if (isDeepStrictEqual(known, ability)) return {};
    if (server) await writeSetting(ctx, "local_host", { ...server, can_confine: ability });
    else await ctx.db.host.update({ where: { name }, data: { canConfine: hostJson.canConfine.write(ability) } });
    await appendEvent(ctx, { kind: "fleet_host_updated", payload: { host: name } });
    return {};
  },
});
