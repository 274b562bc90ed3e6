import type { CheckView } from "./checks";
import type { Metadata } from "./fields";
import type { ChangesView } from "./views/history";

/** What a worker hands in, before it is frozen and checked. */
export interface Submission {
  /** `progress` is a goal's turn that ended without a hand-off. It is checked like one, and never applied. */
  kind: "complete" | "review" | "progress";
  summary: string | null;
  result: string | null;
  metadata: Metadata | null;
  artifacts: string[];
  /** For a hand-off from outside a lane: the attachments that its artifacts named when it was made. */
  attached?: { declared: string; attachment_id: number }[];
  reviewer: string | null;
  by: { name: string; key: string };
}

/** A frozen hand-off on its way through the checks. It is stored on the run while it waits for an answer. */
export interface Pending {
  artifactIds: number[];
  checks: CheckView[];
  changes?: ChangesView;
  reply: string | null;
  /** A digest of the workspace's files; null if it has none. */
  fingerprint: string | null;
  processes: { pid: number; birth: string; command: string }[];
}

/** What a turn of a conversation's goal left to be judged. It is stored on the run meanwhile. */
export interface GoalEvidence extends Pick<Pending, "checks" | "processes"> {
  reply: string;
}

/**
 * Whether a hand-off's texts come from a command, and so are shown verbatim: it printed them, or its lane handed them in.
 * An amendment is someone's words.
 */
export function isOutput({ kind, checks }: { kind?: string; checks: CheckView[] }, byCommandLane: boolean): boolean {
  return kind !== "amendment" && (byCommandLane || checks.some((check) => check.kind === "exit"));
}
