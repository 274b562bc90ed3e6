import { ArrowRightLeft, ArrowUpDown, UserRound, X } from "lucide-react";
import type { ReactNode } from "react";
import { PortButton } from "@/components/card/transfer/port";
import { AssigneeField } from "@/components/shared/assignee-field";
import { Button } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { useKey } from "@/components/ui/keys";
import { Menu, MenuItem } from "@/components/ui/menu";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import { plural } from "@/lib/model/format";
import type { CardVerb } from "@/lib/model/moves";
import { STATUSES } from "@/lib/model/statuses";
import { useAllowed } from "./allowed";
import { planDrop } from "./plan";
import { useMoves, useMovesStore } from "./store";
import type { Drops } from "./use-drops";

export function BulkBar({ drops }: { drops: Drops }): ReactNode {
  const store = useMovesStore();
  useMoves((state) => state.selected);
  const dragging = useMoves((state) => state.dragged.length > 0);
  const cards = store.selectedCards();
  const allowed = useAllowed(cards);
  // If only some of the cards allow a change, its refusal names one that does not.
  const offers = (verb: CardVerb): boolean => allowed?.some(({ moves }) => moves.includes(verb)) ?? false;
  useKey("escape", () => store.clearSelection(), cards.length > 0 && !dragging);
  if (cards.length === 0 || dragging) return null;
  const these = plural(cards.length, "card");
  const moveButton = (
    <Button look="quiet">
      <ArrowRightLeft /> Move to
    </Button>
  );
  return (
    <section
      aria-label="Selected cards"
      className="panel fixed inset-x-0 bottom-16 z-20 mx-auto flex w-fit max-w-[calc(100%-1rem)] flex-wrap items-center gap-0.5 py-1 ps-3 pe-1 shadow-xl md:bottom-6"
    >
      <output className="me-1 font-medium tabular-nums">{cards.length} selected</output>
      <Menu trigger={moveButton}>
        {STATUSES.map((status) => ({ status, plan: planDrop(cards, { status }, allowed) }))
          .filter(({ plan }) => plan.kind !== "stay")
          .map(({ status, plan }) => (
            <MenuItem key={status} onSelect={() => drops.drop(cards, { status })}>
              <StatusIcon status={status} />
              {STATUS_LOOKS[status].label}
              {plan.kind === "refused" && <span className="ms-auto text-muted text-xs">why not?</span>}
            </MenuItem>
          ))}
      </Menu>
      {/* "assign" goes away when a card starts, and would take the open dialog with it. */}
      {offers("reassign") && (
        <FormButton
          button={{ look: "quiet", children: [<UserRound key="icon" className="max-sm:hidden" />, "Assign"] }}
          title={`Assign ${these}`}
          description="A card that is ready starts as soon as its lane has a free slot."
          verb="Assign"
          submit={(values, key) => drops.change(cards, { assignee: values.optional("assignee") ?? null }, key)}
        >
          <AssigneeField name="assignee" label="To" nobody="Nobody" />
        </FormButton>
      )}
      {offers("edit") && (
        <FormButton
          button={{ look: "quiet", children: [<ArrowUpDown key="icon" className="max-sm:hidden" />, "Priority"] }}
          title={`Set the priority of ${these}`}
          description="A larger priority goes first."
          verb="Set"
          submit={(values, key) => drops.change(cards, { priority: values.number("priority") }, key)}
        >
          <TextField name="priority" label="Priority" type="number" required />
        </FormButton>
      )}
      {offers("port") && <PortButton cards={cards} />}
      <Button look="quiet" aria-label="Clear the selection" onClick={() => store.clearSelection()}>
        <X />
      </Button>
    </section>
  );
}
