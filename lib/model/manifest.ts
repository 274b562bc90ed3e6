// This file is kept apart from the schemas, so that the CLI starts without loading zod.

export const MANIFEST_FIELDS = ["goal", "trigger", "maker", "checker", "record", "breaker", "handoff"] as const;
export type ManifestField = (typeof MANIFEST_FIELDS)[number];

export const FIELD_WORDS: Record<ManifestField, { label: string; asks: string }> = {
  goal: { label: "Goal", asks: "What it is for" },
  trigger: { label: "Trigger", asks: "What starts it" },
  maker: { label: "Maker", asks: "Who does the work" },
  checker: { label: "Checker", asks: "What proves it" },
  record: { label: "Record", asks: "What is kept" },
  breaker: { label: "Breaker", asks: "What stops it" },
  handoff: { label: "Hand-off", asks: "Where the result goes" },
};

export const MECHANISMS = ["card", "job", "goal", "heartbeat", "loop"] as const;
export type Mechanism = (typeof MECHANISMS)[number];

/** The guide to choosing a mechanism. A command that starts with a slash is typed in a conversation. */
export const MECHANISM_WORDS: Record<Mechanism, { label: string; fits: string; start: string }> = {
  card: {
    label: "Card",
    fits: "One piece of work that others can see, review and wait on. In goal mode it goes on until its checks pass.",
    start: 'muster create "Fix the build" --assignee LANE --goal --gate "npm test"',
  },
  job: {
    label: "Job",
    fits: "Work on a timetable, started afresh each time, with nobody there.",
    start: 'muster cron create "weekdays at 9am" "Summarise the board" --lane LANE',
  },
  goal: {
    label: "Goal",
    fits: "One result that needs what a conversation knows, worked on until it is proven.",
    start: "/goal Make the tests pass",
  },
  heartbeat: {
    label: "Heartbeat",
    fits: "A standing check while a conversation is idle, quiet unless there is news.",
    start: "/heartbeat every 5m Is anything stuck?",
  },
  loop: {
    label: "Loop",
    fits: "One prompt repeated in a conversation until something has happened.",
    start: '/loop Check the deploy --until "it is live"',
  },
};

export const SOURCE_KINDS = ["card", "job", "command", "conversation", "lane", "board", "install", "default"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** The gravest first. */
export const FLAG_KINDS = ["dead_clock", "unconfined", "own_model", "unknown_model", "blank"] as const;
export type FlagKind = (typeof FLAG_KINDS)[number];

export function describeSource({ kind, name }: { kind: SourceKind; name: string | null }): string {
  if (kind === "default") return "default";
  // A loop has one board, and "board default" would read as a default.
  if (name === null || kind === "board") return `the ${kind}`;
  return kind === "command" ? name : `${kind} ${name}`;
}

export function labelFlag({ kind, field }: { kind: FlagKind; field: ManifestField }): string {
  const labels: Record<FlagKind, string> = {
    dead_clock: "Dead clock",
    unconfined: "No confinement",
    own_model: "Checks itself",
    unknown_model: "May check itself",
    blank: `No ${FIELD_WORDS[field].label.toLowerCase()}`,
  };
  return labels[kind];
}
