import { CancelTaskRequest } from "@a2a-js/sdk";
import type { LaneConfig } from "@/lib/model/lanes";
import type { PeerTask } from "@/lib/model/views/peer-task";
import type { Clock } from "../../system/clock";
import type { Environment } from "../../system/environment";
import { addressOf, connect, peerDigest } from "./connect";
import { PeerError } from "./errors";
import { inTime } from "./http";

/**
 * False while the peer cannot be reached. Any answer counts as done, since a peer may refuse or have forgotten the
 * task.
 */
export async function cancelAbandoned(
  { peer, task_id: id }: PeerTask,
  config: LaneConfig,
  { env, clock }: { env: Environment; clock: Clock },
  stop: AbortSignal,
): Promise<boolean> {
  const cancel = async ({ signal }: { signal: AbortSignal }): Promise<void> => {
    const address = addressOf(config, env);
    if (id === null || peerDigest(address) !== peer) return;
    const { client } = await connect(address, signal);
    await client.cancelTask(CancelTaskRequest.fromJSON({ id }), { signal });
  };
  try {
    await inTime(clock, cancel, { stop });
    return true;
  } catch (error) {
    return !stop.aborted && !(error instanceof PeerError);
  }
}
