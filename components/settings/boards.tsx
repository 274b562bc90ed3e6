import type { ReactNode } from "react";
import { AddSampleButton, RemoveSampleButton } from "@/components/board/sample";
import { ExportLink, ImportButton } from "@/components/card/transfer/archive";
import { usePerform } from "@/components/data/operations";
import { useBoards, useCan } from "@/components/data/session";
import { VaultButton } from "@/components/integrations/obsidian/button";
import { LiveRows } from "@/components/shared/live-rows";
import { Row } from "@/components/shared/settings-row";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, Notice } from "@/components/ui/notice";
import { boardPath } from "@/lib/model/paths";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import type { BoardView } from "@/lib/model/views/fleet";
import { AddBoardButton, EditBoardButton } from "./board-forms";

export function Boards(): ReactNode {
  // A sample that was removed lives on as an empty archived board.
  const boards = useBoards().filter((board) => !(board.sample && board.archived));
  const administers = useCan("administer");
  const actions = useCan("install") && (
    <div className="flex flex-wrap justify-end gap-2">
      {!boards.some((board) => board.sample) && <AddSampleButton look="quiet" />}
      <ImportButton />
      <AddBoardButton />
    </div>
  );
  return (
    <Section title="Boards" actions={actions}>
      <LiveRows
        of={boards}
        keyOf={({ slug }) => slug}
        stateOf={({ archived }) => archived}
        empty={<Notice>You are on no board yet. Ask an admin to add you to one.</Notice>}
      >
        {(board) => (
          <Row
            name={
              <Link href={boardPath(board.slug)} className="hover:underline">
                {board.name}
              </Link>
            }
            badges={board.archived ? <Badge>Archived</Badge> : board.pause && <Badge tone="warn">Paused</Badge>}
            detail={[
              board.slug,
              board.default_repo && `works in ${board.default_repo}`,
              board.policy.review === "always" && "every card is reviewed",
              board.description,
            ]
              .filter(Boolean)
              .join(" · ")}
          >
            <VaultButton board={board} />
            {administers && <ExportLink board={board} />}
            {administers && <BoardActions board={board} />}
          </Row>
        )}
      </LiveRows>
    </Section>
  );
}

function BoardActions({ board }: { board: BoardView }): ReactNode {
  const perform = usePerform();
  const { slug, archived, sample } = board;
  return (
    <>
      {archived && (
        <ActionButton action={() => perform("boards.restore", { board: slug, seen: { archived } })}>
          Restore
        </ActionButton>
      )}
      {!archived && sample && <RemoveSampleButton />}
      {!archived && !sample && slug !== DEFAULT_BOARD && (
        <FormButton
          button={{ look: "quiet", children: "Archive" }}
          title={`Archive ${board.name}`}
          description="It can still be read, and nothing on it starts. You can restore it here."
          verb="Archive"
          draft={false}
          submit={() => perform("boards.archive", { board: slug, seen: { archived } })}
        />
      )}
      <EditBoardButton board={board} />
    </>
  );
}
