import { Check, ChevronsUpDown, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { useBoards, useCan } from "@/components/data/session";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { boardPath } from "@/lib/model/paths";
import type { BoardView } from "@/lib/model/views/fleet";

export function BoardSwitcher({ current }: { current?: BoardView }): ReactNode {
  const boards = useBoards().filter((board) => !board.archived);
  const administers = useCan("administer");
  const name = current?.name ?? "No board";
  const trigger = (
    <Button look="quiet" aria-label={`Switch board: ${name}`} className="min-w-0 shrink!">
      <span dir="auto" className="max-w-48 truncate font-semibold text-ink">
        {name}
      </span>
      <ChevronsUpDown />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start">
      {boards.map((board) => (
        <MenuItem key={board.slug} asChild>
          <Link href={boardPath(board.slug)}>
            <Check className={board.slug === current?.slug ? undefined : "invisible"} />
            <bdi className="truncate">{board.name}</bdi>
          </Link>
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem asChild>
        <Link href="/settings/boards">
          <Settings /> {administers ? "Manage boards" : "All boards"}
        </Link>
      </MenuItem>
    </Menu>
  );
}
