import type { ReactNode } from "react";
import { toast } from "sonner";
import type { MoveForm } from "@/components/card/move-form";
import { type Perform, usePerform } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { CardLink } from "@/components/shared/card-link";
import { FormDialog } from "@/components/ui/dialog";
import { SelectField } from "@/components/ui/fields";
import { plural } from "@/lib/model/format";
import type { BoardView } from "@/lib/model/views/fleet";
import type { PortView } from "@/lib/model/views/transfer";

const WHAT_HAPPENS =
  "A copy keeps its checks, holds, comments and files, and starts there once it is ready. The original stays as it is.";

export function useOtherBoards(slug: string | undefined): BoardView[] {
  return useBoards().filter((board) => !board.archived && board.slug !== slug);
}

export const port: MoveForm = {
  label: "Copy to another board",
  verb: "port",
  describe: () => WHAT_HAPPENS,
  fields: ({ task }) => <TargetField from={task.board} />,
  submit: ({ id, values, perform }) => copy(perform, [id], values.text("to")),
};

interface PortDialogProps {
  cards: { id: string; board: string }[];
  /** They name the cards. */
  children: ReactNode;
  onClose(): void;
}

export function PortDialog({ cards, children, onClose }: PortDialogProps): ReactNode {
  const perform = usePerform();
  const ids = cards.map((card) => card.id);
  return (
    <FormDialog
      title={`Copy ${plural(cards.length, "card")} to another board`}
      description={`${WHAT_HAPPENS} Links between these cards are kept.`}
      verb="Copy"
      draft={false}
      submit={(values) => copy(perform, ids, values.text("to"))}
      onClose={onClose}
    >
      <TargetField from={cards[0]?.board} />
      {children}
    </FormDialog>
  );
}

function TargetField({ from }: { from: string | undefined }): ReactNode {
  return (
    <SelectField name="to" label="Board" required>
      {useOtherBoards(from).map(({ slug, name }) => (
        <option key={slug} value={slug}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}

async function copy(perform: Perform, ids: string[], to: string): Promise<void> {
  const { cards, warnings } = await perform("cards.port", { ids, to });
  const made = cards.filter((card) => card.created).length;
  const already = made < cards.length ? `${plural(cards.length - made, "card")} had been copied before.` : "";
  toast.info(made > 0 ? `Copied ${plural(made, "card")} to ${to}. ${already}` : already, {
    description: warnings.slice(-3).join(" ") || undefined,
    duration: warnings.length > 0 ? 15_000 : undefined,
  });
}

/** The cards at the other end of some ports. */
export function PortedCards({ ports }: { ports: PortView[] }): ReactNode {
  const boards = useBoards();
  return ports.map(({ card, at, by }) => (
    <span key={card?.id ?? `${at} ${by}`} className="block">
      {card ? (
        <CardLink card={card} className="underline decoration-edge underline-offset-4">
          {card.id} on <bdi>{boards.find(({ slug }) => slug === card.board)?.name ?? card.board}</bdi>
        </CardLink>
      ) : (
        "A card that you cannot see"
      )}
    </span>
  ));
}
