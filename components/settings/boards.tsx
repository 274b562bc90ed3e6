import type { ReactNode } from "react";
import { AddSampleButton, RemoveSampleButton } from "@/components/board/sample";
import { ExportLink, ImportButton } from "@/components/card/transfer/archive";
import { usePerform } from "@/components/data/operations";
import { useBoards, useCan } from "@/components/data/session";
import { VaultButton } from "@/components/integrations/obsidian/button";
import { Row } from "@/components/shared/settings-row";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Rows, Section } from "@/components/ui/layout";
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
      {boards.length === 0 && <Notice>You are on no board yet. Ask an admin to add you to one.</Notice>}
      <Rows>
        {boards.map((board) => (
          <Row
            key={board.slug}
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
        ))}
      </Rows>
    </Section>
  );
}

function BoardActions({ board }: { board: BoardView }): ReactNode {
  const perform = usePerform();
  if (board.archived)
    return <ActionButton action={() => perform("boards.restore", { board: board.slug })}>Restore</ActionButton>;
  return (
    <>
      {board.sample && <RemoveSampleButton />}
      {!board.sample && board.slug !== DEFAULT_BOARD && (
        <FormButton
          button={{ look: "quiet", children: "Archive" }}
          title={`Archive ${board.name}`}
          description="It can still be read, and nothing on it starts. You can restore it here."
          verb="Archive"
          submit={() => perform("boards.archive", { board: board.slug })}
        />
      )}
      <EditBoardButton board={board} />
    </>
  );
}
