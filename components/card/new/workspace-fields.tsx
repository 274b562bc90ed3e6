import type { ReactNode } from "react";
import { BY_PATH, NO_REPOSITORY } from "@/components/shared/card-input";
import { useHasHostChoice } from "@/components/shared/labels-field";
import { RepositoryField } from "@/components/shared/repository-field";
import { TextField } from "@/components/ui/fields";
import type { BoardView } from "@/lib/model/views/fleet";

export function RepositoryChoice({ board, byPath }: { board: BoardView; byPath: boolean }): ReactNode {
  return (
    <>
      <RepositoryField name="repo" current={board.default_repo}>
        <option value={NO_REPOSITORY}>None: a scratch folder</option>
        <option value={BY_PATH}>Another one, by its path</option>
      </RepositoryField>
      {/* Disabled and not removed, so that a kept draft has a field to go back into. */}
      <fieldset disabled={!byPath} className="min-w-0 border-s ps-4 disabled:hidden">
        <PathField board={board} required />
      </fieldset>
    </>
  );
}

export function PathField({ board, required }: { board: BoardView; required?: boolean }): ReactNode {
  const hasHosts = useHasHostChoice();
  return (
    <TextField
      name="workspace_path"
      label="Git repository"
      placeholder={board.default_workdir ?? `/path/on/the/${hasHosts ? "host" : "server"}`}
      hint="The work is done on a branch of its own, in a private checkout of this repository."
      required={required}
    />
  );
}
