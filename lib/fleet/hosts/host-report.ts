import { z } from "zod";
import { hostJson } from "@/lib/model/json-columns";
import { type GatePolicy, gatePolicy, type HostStanding, hostStanding } from "@/lib/model/views/hosts";
import { type Context, read } from "@/lib/platform/context";
import { offersOf } from "@/lib/runs/lanes";
import { servedNow } from "./offers";
import { loadHost } from "./store";

export const showStanding = read({
  summary: "Show a host what the server makes of it",
  route: "POST /runners/standing",
  access: ["supervise"],
  input: z.strictObject({ gates: gatePolicy.optional().describe("To check in place of those that it has announced") }),
  output: hostStanding,
  run: (ctx, { gates }) => standingOf(ctx, ctx.actor.host ?? "", gates),
});

export async function standingOf(ctx: Context, name: string, gates?: GatePolicy): Promise<HostStanding> {
  const host = await loadHost(ctx, name);
  return {
    host: name,
    drained: host.drainedAt !== null,
    served: servedNow(host),
    refused: offersOf(host).flatMap(({ name: lane, refused }) => (refused ? { lane, reason: refused } : [])),
    unknown_gates: await unknownGates(ctx, gates ?? hostJson.gates.read(host)),
  };
}

async function unknownGates(ctx: Context, policy: GatePolicy): Promise<string[]> {
  if (typeof policy === "string" || policy.length === 0) return [];
  const known = await ctx.db.gate.findMany({ where: { name: { in: policy } }, select: { name: true } });
  return policy.filter((wanted) => !known.some(({ name }) => name === wanted));
}
