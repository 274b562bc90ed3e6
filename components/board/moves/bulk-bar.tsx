import { ArrowRightLeft, ArrowUpDown, Copy, UserRound, X } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { useOtherBoards } from "@/components/card/transfer/port";
import { Button } from "@/components/ui/button";
import { useKey } from "@/components/ui/keys";
import { Menu, MenuItem } from "@/components/ui/menu";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import { Steady } from "@/components/ui/steady";
import { firstLine } from "@/lib/model/format";
import type { CardVerb } from "@/lib/model/moves";
import { STATUSES } from "@/lib/model/statuses";
import { useAllowed } from "./allowed";
import { AssignDialog, type BulkDialogProps, CopyDialog, PriorityDialog } from "./bulk-dialogs";
import { planDrop } from "./plan";
import { useMoves, useMovesStore } from "./store";
import type { Drops } from "./use-drops";

export function BulkBar({ drops }: { drops: Drops }): ReactNode {
  const store = useMovesStore();
  useMoves((state) => state.selected);
  const dragging = useMoves((state) => state.dragged.length > 0);
  const cards = store.selectedCards();
  const allowed = useAllowed(cards);
  const otherBoards = useOtherBoards(cards[0]?.board);
  // If only some of the cards allow a change, its refusal names one that does not.
  const offers = (verb: CardVerb): boolean => allowed?.some(({ moves }) => moves.includes(verb)) ?? false;
  useKey("escape", () => store.deselect(), cards.length > 0 && !dragging);
  if (cards.length === 0 || dragging) return null;
  const open = (Dialog: ComponentType<BulkDialogProps>): void =>
    drops.ask((close) => <Dialog cards={cards} change={drops.change} onClose={close} />);
  const moves = STATUSES.map((status) => ({ status, plan: planDrop(cards, { status }, allowed) })).filter(
    ({ plan }) => plan.kind !== "stay",
  );
  const moveButton = (
    <Button look="quiet">
      <ArrowRightLeft /> Move to
    </Button>
  );
  return (
    <Steady identity={moves.map(({ status }) => status).join()}>
      <section
        data-bulk
        aria-label="Selected cards"
        className="panel fixed inset-x-0 bottom-16 z-20 mx-auto flex w-fit max-w-[calc(100%-1rem)] flex-wrap items-center gap-0.5 py-1 ps-3 pe-1 shadow-xl md:bottom-6"
      >
        <ul
          aria-label="Their titles"
          className="flex max-h-10 w-0 min-w-full flex-wrap gap-x-3 overflow-y-auto pe-2 pt-1 text-muted text-xs"
          tabIndex={cards.length > 2 ? 0 : undefined}
        >
          {cards.map(({ id, title }) => (
            <li key={id} dir="auto" className="truncate">
              “{firstLine(title, 40)}”
            </li>
          ))}
        </ul>
        <output className="me-1 font-medium tabular-nums">{cards.length} selected</output>
        <Menu trigger={moveButton}>
          {moves.map(({ status, plan }) => (
            <MenuItem key={status} onSelect={() => drops.drop(cards, { status })}>
              <StatusIcon status={status} />
              {STATUS_LOOKS[status].label}
              {plan.kind === "refused" && <span className="ms-auto text-muted text-xs">why not?</span>}
            </MenuItem>
          ))}
        </Menu>
        {offers("reassign") && (
          <Button look="quiet" aria-haspopup="dialog" onClick={() => open(AssignDialog)}>
            <UserRound className="max-sm:hidden" /> Assign
          </Button>
        )}
        {offers("edit") && (
          <Button look="quiet" aria-haspopup="dialog" onClick={() => open(PriorityDialog)}>
            <ArrowUpDown className="max-sm:hidden" /> Priority
          </Button>
        )}
        {offers("port") && otherBoards.length > 0 && (
          <Button look="quiet" aria-haspopup="dialog" onClick={() => open(CopyDialog)}>
            <Copy className="max-sm:hidden" /> Copy to another board
          </Button>
        )}
        <Button look="quiet" aria-label="Clear the selection" onClick={() => store.deselect()}>
          <X />
        </Button>
      </section>
    </Steady>
  );
}
