import { GetTaskRequest } from "@a2a-js/sdk";
import { A2AError } from "@a2a-js/sdk/errors";
import { messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import type { LaneConfig } from "@/lib/model/lanes";
import { Redactor } from "@/lib/model/redact";
import { secretsIn } from "@/lib/model/secrets";
import type { PeerHealth } from "@/lib/model/views/hosts";
import type { Clock } from "../../system/clock";
import type { Environment } from "../../system/environment";
import { addressOf, connect, dialectError } from "./connect";
import { PeerError } from "./errors";
import { inTime } from "./http";

const PROBE_SECONDS = 10;

/**
 * Reading the public agent card proves little, so the check also asks for a task that does not exist, which tries the
 * endpoint and the token.
 */
export async function checkPeer(
  config: LaneConfig,
  env: Environment,
  clock: Clock,
  stop?: AbortSignal,
): Promise<PeerHealth> {
  const ask = async ({ signal }: { signal: AbortSignal }): Promise<PeerHealth> => {
    const peer = await connect(addressOf(config, env), signal);
    const request = GetTaskRequest.fromJSON({ id: crypto.randomUUID() });
    await peer.client.getTask(request, { signal }).catch((error: unknown) => {
      const mismatch = dialectError(peer, error);
      if (mismatch || !(error instanceof A2AError)) throw mismatch ?? error;
    });
    return { state: `up, on A2A v${peer.dialect}`, healthy: true, detail: null };
  };
  try {
    return await inTime(clock, ask, { seconds: PROBE_SECONDS, stop });
  } catch (error) {
    const detail = new Redactor([config.env, env].flatMap((one) => secretsIn(one, config.secret_env))).text(
      messageOf(error),
    );
    return {
      state: error instanceof PeerError ? error.trouble : "incompatible",
      healthy: false,
      detail: clip(detail, 1000),
    };
  }
}
