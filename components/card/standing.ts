import type { CardDetails } from "@/components/data/queries";
import { useBoards, useMe } from "@/components/data/session";
import type { Permission } from "@/lib/model/access";

/** How the viewer stands to a card. It picks the buttons to show; each operation checks for itself. */
export interface Standing {
  can(permission: Permission): boolean;
  /** May edit and cancel it. */
  tends: boolean;
  /** May change what it must pass. */
  setsChecks: boolean;
  /** May claim it and hand it off. */
  works: boolean;
  /** Holds its open run. */
  isWorker: boolean;
  /** In review, or claimed from there by a reviewer. */
  underReview: boolean;
  /** May release it from the hold that it is in, if any. */
  releases: boolean;
  approves: boolean;
  /** May copy it, and has another board to copy it to. */
  ports: boolean;
}

export function useStanding({ task, runs, events, requested_by_caller, submitted_by_caller }: CardDetails): Standing {
  const me = useMe();
  const boards = useBoards();
  const frozen = boards.some((board) => board.slug === task.board && board.archived);
  const can = (permission: Permission): boolean => !frozen && me.permissions.includes(permission);
  const run = runs.find((candidate) => candidate.id === task.current_run_id);
  const claimedFrom = events.findLast((event) => event.kind === "claimed")?.payload?.source_status;
  const tends = can("route") || (can("tend") && requested_by_caller);
  const underReview = task.status === "review" || (task.status === "running" && claimedFrom === "review");
  const clearers = { requester: tends, orchestrator: can("route"), reviewer: can("review") };
  return {
    can,
    tends,
    setsChecks: tends && !task.reference && !underReview && task.status !== "done" && task.status !== "archived",
    works: can("route") || (can("comment") && task.assignee === me.name),
    isWorker: run?.host === null && run.claimed_by === me.name,
    underReview,
    releases: !task.reference && clearers[task.hold?.clearer ?? "orchestrator"],
    approves: can("approve") && !submitted_by_caller,
    ports: me.permissions.includes("route") && boards.some(({ slug, archived }) => !archived && slug !== task.board),
  };
}
