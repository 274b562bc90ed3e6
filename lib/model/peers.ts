import type { LaneConfig } from "./lanes";

/** The variable of an a2a lane that holds the peer's bearer token. A variable whose name ends in this will do too. */
export const PEER_TOKEN = "A2A_TOKEN";

/** How long a peer's task may show no change, in a lane that sets no longest silence. */
export const PEER_QUIET_SECONDS = 1800;

/** How often a host looks for tasks that no card waits for any more. */
export const ABANDONED_LOOK_SECONDS = 15;

/** Only a variable that the lane itself names counts, so that one peer never gets another's token. */
export function tokenVariable({ env, pass_env }: Pick<LaneConfig, "env" | "pass_env">): string | undefined {
  return [...Object.keys(env), ...pass_env].find((name) => name.endsWith(PEER_TOKEN));
}
