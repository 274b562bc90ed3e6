import { SquareKanban } from "lucide-react";
import type { ReactNode } from "react";
import { useBoards, useCan, useFleet } from "@/components/data/session";
import { buttonClass } from "@/components/ui/button-class";
import { Empty } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { newCardPath } from "@/lib/model/paths";
import type { BoardView } from "@/lib/model/views/fleet";
import { AddSampleButton } from "./sample";

export function EmptyBoard({ board }: { board: BoardView }): ReactNode {
  const installs = useCan("install");
  const creates = useCan("create") && !board.archived;
  const offersSample = useBoards().every((other) => other.archived || other.total === 0) && installs;
  const needsLane = useFleet().lanes.every((lane) => lane.sample) && installs;
  const actions = (
    <>
      {offersSample && <AddSampleButton look="primary" />}
      {creates && (
        <Link href={newCardPath(board.slug)} className={buttonClass()}>
          Write the first card
        </Link>
      )}
      {needsLane && (
        <Link href="/settings/lanes" className={buttonClass()}>
          Add a lane
        </Link>
      )}
    </>
  );
  return (
    <Empty icon={SquareKanban} title="No cards yet" actions={actions}>
      A card is one piece of work, for an agent, a program or a person.
      {offersSample &&
        " The sample board shows cards really running, needs no model or key, and is removed in one step."}
      {!creates && " Cards appear here as others add them."}
    </Empty>
  );
}
