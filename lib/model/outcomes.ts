export const PHASES = ["working", "checking", "judging", "waiting"] as const;
export type Phase = (typeof PHASES)[number];

/** Endings that a worker did not choose. */
export const FAULTS = [
  "crashed",
  "protocol_violation",
  "timed_out",
  "stale",
  "spawn_failed",
  "check_failed",
  "tool_loop",
  "rate_limited",
  "unauthorized",
  "interrupted",
] as const;
export type Fault = (typeof FAULTS)[number];

export const OUTCOMES = [
  "completed",
  "review_requested",
  "changes_requested",
  "rejected",
  "blocked",
  "scheduled",
  "reclaimed",
  "cancelled",
  ...FAULTS,
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** A provider's limits, a lane's bad credentials and Muster's own restarts are not the card's doing. */
export function costsAttempt(outcome: Outcome): boolean {
  return outcome !== "rate_limited" && outcome !== "unauthorized" && outcome !== "interrupted";
}

/**
 * A run that is with the judge or parked has no worker running, and holds no slot. An ended run holds one until it is
 * swept.
 */
export function holdsSlot(phase: string | null): boolean {
  return phase !== "judging" && phase !== "waiting";
}

/** EX_TEMPFAIL, by which a worker says that its provider is rate-limiting it. */
export const RATE_LIMIT_EXIT_CODE = 75;

/** Why a lane is paused after a run that ended as `unauthorized`. */
export function unauthorizedReason(laneKind: string): string {
  return `its ${laneKind === "a2a" ? "peer" : "provider"} refused its credentials`;
}
