/** The loops of the workers process. A clock that is named here shows in the strip, on the fleet page and in health. */
export const CLOCKS = {
  dispatcher: { label: "Dispatcher", does: "Starts ready cards and supervises their workers" },
  judge: { label: "Judge", does: "Puts hand-offs to GitHub and to the judge's model" },
  scheduler: { label: "Scheduler", does: "Fires jobs at their due times" },
  outbox: { label: "Outbox", does: "Sends notices, and tries again those that did not arrive" },
  conversations: { label: "Conversations", does: "Fires the heartbeats and loops of conversations" },
} as const satisfies Record<string, { label: string; does: string }>;

export type ClockName = keyof typeof CLOCKS;
export const CLOCK_NAMES = Object.keys(CLOCKS) as ClockName[];

export const CLOCK_STATES = ["working", "idle", "failing", "down"] as const;
export type ClockState = (typeof CLOCK_STATES)[number];

/** A clock with nothing new to say records a tick this often. */
export const CLOCK_RECORD_SECONDS = 30;
/** A clock that has recorded nothing for this long is taken to be hung. */
export const CLOCK_SILENCE_SECONDS = 3 * CLOCK_RECORD_SECONDS;
