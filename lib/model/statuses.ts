export const STATUSES = [
  "triage",
  "todo",
  "scheduled",
  "ready",
  "running",
  "blocked",
  "review",
  "done",
  "archived",
] as const;
export type Status = (typeof STATUSES)[number];

export type Column = Exclude<Status, "archived">;
export const COLUMNS: readonly Column[] = STATUSES.filter((status) => status !== "archived");

/** The two statuses that a card can be claimed from. */
export type Queue = Extract<Status, "ready" | "review">;

export const BLOCK_KINDS = ["needs_input", "capability", "transient", "dependency"] as const;
export type BlockKind = (typeof BLOCK_KINDS)[number];

export const HOLD_KINDS = ["needs_input", "capability", "transient", "breaker"] as const;
export type HoldKind = (typeof HOLD_KINDS)[number];

export const CLEARERS = ["requester", "orchestrator", "reviewer"] as const;
export type Clearer = (typeof CLEARERS)[number];

/** In rising order. */
export const CONSEQUENCES = ["routine", "standard", "critical"] as const;
export type Consequence = (typeof CONSEQUENCES)[number];

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra"] as const;

export const LINK_KINDS = ["gates", "related"] as const;
export type LinkKind = (typeof LINK_KINDS)[number];

export const CARD_SORTS = [
  "priority",
  "priority-desc",
  "created",
  "created-desc",
  "status",
  "assignee",
  "title",
  "updated",
] as const;
export type CardSort = (typeof CARD_SORTS)[number];

export const DEFAULT_BOARD = "default";

/** Holds the cards with which lanes are tested. Their outcome is the test's, and needs nobody's decision. */
export const PROBE_BOARD = "muster-lane-tests";
