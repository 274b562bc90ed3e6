import type { ReactNode } from "react";
import { useWhy } from "@/components/data/session";
import { Dot } from "@/components/ui/notice";
import type { WhyView } from "@/lib/model/views/card";
import type { BoardView } from "@/lib/model/views/fleet";
import type { Draft } from "./card-input";

const UNFILED = { id: "", seq: 0, title: "", priority: 0, tenant: null, created_by: "", status_since: 0 };

/** Says whether work starts now, from what the board would say of the card. */
export function Outlook({
  draft,
  board,
}: {
  draft: Pick<Draft, "assignee" | "triage" | "parents" | "host_labels">;
  board: BoardView;
}): ReactNode {
  const assignee = draft.assignee ?? board.policy.default_assignee;
  const placement = { labels: draft.host_labels?.map((label) => label.toLowerCase()) };
  const why = useWhy({ ...UNFILED, board: board.slug, assignee, placement, status: draft.triage ? "triage" : "ready" });
  const waits = why.moving && Boolean(draft.parents?.length);
  return (
    <p role="status" className="flex min-w-56 flex-1 items-center gap-2 text-muted max-sm:basis-full">
      <Dot tone={why.moving && !waits ? "ok" : "neutral"} />
      {waits ? "Work starts once the cards that it waits for are done." : inPlainWords(why)}
    </p>
  );
}

function inPlainWords({ code, moving, reason, who }: WhyView): string {
  if (code === "starting") return "Work starts now.";
  if (moving) return "Work starts when its turn comes: others are running.";
  if (code === "unassigned") return "Work does not start until someone is assigned.";
  if (code === "triage") return "Work does not start yet: someone looks at it first, and decides who does it.";
  if (code === "manual") return `Work starts when ${who} picks it up.`;
  if (code === "dispatcher_down") return "Work does not start yet: Muster’s workers are not running.";
  return `Work does not start yet. ${reason}.`;
}
