import type { Input } from "@/lib/api/operations/types";
import { drawToken, sha256 } from "@/lib/platform/system/random";
import type { Install } from "./install";

interface Offer extends Partial<Pick<Input<"runner.announce">, "labels" | "gates">> {
  code?: string;
  lanes: string[];
}

/** Joins a host over HTTP and leaves its steps to the test, so that a page can be seen in each state. */
export async function joinHost(muster: Install, name: string, { code, lanes, labels = [], gates = "any" }: Offer) {
  const token = drawToken();
  const version = (await muster.call("hosts.list", {}))[0].version ?? "";
  const invitation = code ?? (await muster.call("hosts.invite", {})).code;
  await muster.call("hosts.join", { version, name, token_sha256: sha256(token) }, invitation);
  const offers = lanes.map((lane) => ({
    name: lane,
    kind: "command" as const,
    description: "",
    slots: 2,
    model: null,
  }));
  await muster.call("runner.announce", { version, labels, gates, slots: 4, lease_seconds: 600, lanes: offers }, token);
  const runner = await muster.call("runner.register", { pid: 1, birth: null, standing: true }, token);
  await muster.call("runner.renew", runner, token);
  return {
    token,
    stop: () => muster.call("runner.stop", runner, token),
    async begin() {
      const [{ run_id }] = (await muster.call("runner.claim", { ...runner, max: 1 }, token)).assignments;
      await muster.call("runner.beginTurn", { ...runner, run_id, workspace: "/work", inputs: "/inputs" }, token);
      return { ...runner, run_id };
    },
  };
}
