// What every surface says of a landing.
import { LOCAL_HOST } from "./access";
import { clip, firstLine, plural } from "./format";
import type { LandingState, LandingStatus } from "./repositories";
import type { HandoffView } from "./views/history";
import type { LandingView, MergeView } from "./views/landing";

const LISTED_CONFLICTS = 20;

const OUTCOMES: Partial<Record<LandingStatus, MergeView["outcome"]>> = {
  landed: "merged",
  conflict: "conflict",
  returned: "returned",
  open: "opened",
};

export function toMergeView(landing: LandingView): MergeView {
  const outcome = OUTCOMES[landing.status] ?? "queued";
  const commit = (outcome === "merged" ? landing.tip : outcome === "queued" ? null : landing.onto) ?? "";
  return { outcome, branch: landing.branch ?? "", commit, conflicts: landing.conflicts, landing };
}

/** A card's target is unknown until a host has looked at its repository. */
export function branchName(branch: string | null | undefined): string {
  return branch || "its target branch";
}

/** Completes a sentence that starts with "The work". */
export function describeLandingState(state: LandingState, branch: string | null): string {
  const target = branchName(branch);
  return {
    unlanded: `has not landed on ${target}`,
    queued: `is queued to land on ${target}`,
    open: `waits in a pull request to ${target}`,
    failed: `could not land on ${target}`,
    landed: `has landed on ${target}`,
  }[state];
}

/** Completes a sentence that starts with the work's name. */
export function describeLanding(landing: LandingView): string {
  const { status, conflicts, method } = landing;
  const target = branchName(landing.branch);
  const failed = landing.checks.find(({ passed }) => passed === false);
  const unlisted = conflicts.length - LISTED_CONFLICTS;
  const files = [...conflicts.slice(0, LISTED_CONFLICTS), ...(unlisted > 0 ? [plural(unlisted, "more file")] : [])];
  switch (status) {
    case "queued":
      return method === "pull-request" ? `is queued for a pull request to ${target}` : `is queued to land on ${target}`;
    case "checking":
      return `is being merged with ${target} and checked`;
    case "moving":
      return `has passed its checks, and is being ${method === "merge" ? `put on ${target}` : "pushed"}`;
    case "pushed":
      return `is pushed, and its pull request to ${target} is being opened`;
    case "open":
      return describeLandingState("open", target);
    case "landed":
      return describeLandingState("landed", target);
    case "conflict":
      return files.length > 0 ? `conflicts with ${target} in ${files.join(", ")}` : `did not land on ${target}`;
    case "returned":
      return failed
        ? `fails a check once merged with ${target} (${firstLine(failed.name, 80)})`
        : `did not land on ${target}`;
    case "failed":
      return describeLandingState("failed", target);
    case "cancelled":
      return "was moved while it waited to land";
  }
}

/** What a maker is told of a conflict or a red gate only repeats the landing's evidence. */
export function hasOwnWords({ status, conflicts, checks }: LandingView): boolean {
  return status === "failed" || (conflicts.length === 0 && checks.every(({ passed }) => passed));
}

export function describeHostWait(host: string): string {
  return host === LOCAL_HOST
    ? "It waits for the dispatcher, which is not running."
    : `It waits for the host ${host}, the repository's home, which does not answer.`;
}

/** Null unless the landing was called off, or failed through no fault of the work's. */
export function describeDeadEnd({ status, task_id: id, detail }: LandingView, wasDone: boolean): string | null {
  const nothing = wasDone ? "Nothing was merged." : "Nothing was approved or merged.";
  if (status === "failed") return `${nothing} ${detail}`;
  if (status !== "cancelled") return null;
  // With a detail, an earlier try may have reached the branch.
  const moved = `${id} was moved while it waited to land.`;
  return detail ? `${moved} ${detail}` : `${nothing} ${moved}`;
}

/** Why earlier hand-offs of the same run were refused. A worker may get past a refusal by dropping the work. */
export function refusalsBefore(shown: HandoffView, all: HandoffView[]): string[] {
  const refused = all.filter(({ id, run_id, accepted }) => !accepted && id < shown.id && run_id === shown.run_id);
  const failed = refused.flatMap(({ checks }) => checks.find(({ passed }) => passed === false) ?? []);
  const reasons = failed.map(({ detail, gate }) =>
    gate
      ? `The gate ${firstLine(gate.name ?? gate.command, 80)} failed.`
      : `Its worker was told: “${clip(detail.replace(/\s+/g, " "), 400)}”`,
  );
  return [...new Set(reasons)];
}
