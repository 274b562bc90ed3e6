import { PHASES } from "./outcomes";

/** A live run's phase, unless there is more to tell. A `stopping` run has ended, and its processes may not have. */
export const RUN_STATES = [...PHASES, "asking", "silent", "stopping"] as const;
export type RunState = (typeof RUN_STATES)[number];
