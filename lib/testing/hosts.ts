import type { Input } from "@/lib/api/operations";
import { VERSION } from "@/lib/model/version";
import { drawToken, sha256 } from "@/lib/platform/system/random";
import { scriptedRunner } from "./scripted-runner";
import type { World } from "./world";

export const LEASE_SECONDS = 60;

type Offer = Partial<Omit<Input<"runner.announce">, "lanes">> & { lanes?: string[] };

export function announcement({ lanes = ["build"], ...offer }: Offer = {}): Input<"runner.announce"> {
  return {
    version: VERSION,
    labels: [],
    slots: 4,
    gates: "any",
    lease_seconds: LEASE_SECONDS,
    lanes: lanes.map((name) => ({ name, kind: "command", description: "", slots: 2, model: null })),
    ...offer,
  };
}

/** Joins another host, and plays its runner through the operations. */
export async function scriptedHost(world: World, name: string, offer: Offer = {}) {
  const { code } = await world.owner.call("hosts.invite", {});
  const token = drawToken();
  await world.as(code).call("hosts.join", { version: VERSION, name, token_sha256: sha256(token) });
  const client = world.as(token);
  const { refused } = await client.call("runner.announce", announcement(offer));
  const runner = await scriptedRunner(world, client);
  const renew = () => client.call("runner.renew", { runner_id: runner.runner_id, version: VERSION });
  await renew();
  return { ...runner, token, refused, renew, stop: () => client.call("runner.stop", { runner_id: runner.runner_id }) };
}
