import type { ReactNode } from "react";
import { useBoards } from "@/components/data/session";
import { SelectField } from "@/components/ui/fields";

/** With only one board there is nothing to ask. */
export function BoardField({ initial }: { initial?: string }): ReactNode {
  const boards = useBoards().filter((board) => !board.archived);
  if (boards.length === 1) return <input type="hidden" name="board" value={boards[0]?.slug} />;
  return (
    <SelectField name="board" label="Board" defaultValue={initial}>
      {boards.map(({ slug, name }) => (
        <option key={slug} value={slug}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}
