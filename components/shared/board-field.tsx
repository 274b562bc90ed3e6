import { type ReactNode, use } from "react";
import { useBoards } from "@/components/data/session";
import { SelectField } from "@/components/ui/fields";
import { HeaderBoard } from "./header-board";

/** With only one board there is nothing to ask. */
export function BoardField({ initial }: { initial?: string }): ReactNode {
  const boards = useBoards().filter((board) => !board.archived);
  const inHeader = use(HeaderBoard);
  if (boards.length === 1) return <input type="hidden" name="board" value={boards[0]?.slug} />;
  return (
    <SelectField name="board" label="Board" defaultValue={initial ?? inHeader}>
      {boards.map(({ slug, name }) => (
        <option key={slug} value={slug}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}
