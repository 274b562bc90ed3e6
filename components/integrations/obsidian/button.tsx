import type { ReactNode } from "react";
import { API_ROOT } from "@/components/data/api";
import { useCan } from "@/components/data/session";
import { blueprintPath } from "@/components/shared/job-address";
import { buttonClass } from "@/components/ui/button-class";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { Secret } from "@/components/ui/secret";
import type { BoardView } from "@/lib/model/views/fleet";

export function VaultButton({ board }: { board: BoardView }): ReactNode {
  const maySchedule = useCan("install") && !board.archived;
  const dialog = (onClose: () => void): ReactNode => (
    <Dialog
      title={`${board.name} in Obsidian`}
      description="A copy for Obsidian’s Kanban plugin, checked against the board. Edits to the file are overwritten."
      onClose={onClose}
    >
      <Secret
        label="To keep it current, run this where the vault is"
        value={`muster vault sync --board ${board.slug} --out Board.md --watch`}
      />
      <div className="mt-4 flex flex-wrap justify-end gap-2">
        {maySchedule && (
          <Link href={blueprintPath("vault-sync", { board: board.slug })} className={buttonClass("quiet")}>
            Schedule it on the server
          </Link>
        )}
        <a href={`${API_ROOT}/boards/${board.slug}/vault/file`} download className={buttonClass("primary")}>
          Download the file
        </a>
      </div>
    </Dialog>
  );
  return (
    <DialogButton look="quiet" dialog={dialog}>
      Obsidian<span className="sr-only"> copy of {board.name}</span>
    </DialogButton>
  );
}
