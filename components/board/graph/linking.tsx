import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CardPicker } from "@/components/board/search/card-picker";
import { usePerform } from "@/components/data/operations";
import type { GraphLink } from "@/components/shared/graph/model";
import { ActionButton, Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Options } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import type { CardFace } from "@/lib/model/views/card";

interface Attempt extends GraphLink {
  refused: boolean;
  /** The refusal, or the warnings. Empty when all went well. */
  message: string;
  /** From the child down to the parent, when the link would have closed a cycle. */
  cycle: string[];
}

export interface Linking {
  attempt?: Attempt;
  /** How many links the person has made here. */
  made: number;
  link(link: GraphLink): Promise<void>;
  dismiss(): void;
}

export function useLinking(board: string): Linking {
  const perform = usePerform();
  const [attempt, setAttempt] = useState<Attempt>();
  const [made, setMade] = useState(0);
  return {
    attempt,
    made,
    dismiss: () => setAttempt(undefined),
    async link({ parent, child, kind }) {
      try {
        const { warnings } = await perform("cards.link", { board, id: child, parent, kind });
        setMade((count) => count + 1);
        setAttempt({ parent, child, kind, refused: false, message: warnings.join(" "), cycle: [] });
      } catch (error) {
        const path = (isRefusal(error, "conflict") && error.details.cards) || [];
        const cycle = path.length > 1 ? path : [];
        setAttempt({ parent, child, kind, refused: true, message: messageOf(error), cycle });
      }
    },
  };
}

export function LinkOutcome({ linking, cards }: { linking: Linking; cards: CardFace[] }): ReactNode {
  const { attempt, link, dismiss } = linking;
  if (!attempt) return null;
  const { parent, child, kind, refused, message, cycle } = attempt;
  // Isolated, so that a right-to-left title cannot turn the arrows around.
  const name = (id: string): string => `“\u2068${clip(cards.find((card) => card.id === id)?.title ?? id, 60)}\u2069”`;
  const made = `${name(child)} ${kind === "gates" ? "now waits for" : "is now related to"} ${name(parent)}.`;
  const circle = `That link would make a cycle: ${[parent, ...cycle].map(name).join(" → ")}.`;
  return (
    <Notice tone={refused ? "danger" : message ? "warn" : "neutral"}>
      <div className="flex flex-wrap items-center gap-2">
        <p className="min-w-48 flex-1">{cycle.length > 0 ? circle : refused ? message : `${made} ${message}`}</p>
        {message && kind === "gates" && (
          <ActionButton action={() => link({ parent, child, kind: "related" })}>Use a related link</ActionButton>
        )}
        <Button look="quiet" aria-label="Dismiss" onClick={dismiss}>
          <X />
        </Button>
      </div>
    </Notice>
  );
}

const RELATIONS = { parent: "Waits for", child: "Holds up", related: "Is related to" };

interface LinkDialogProps {
  card: CardFace;
  cards: CardFace[];
  link: Linking["link"];
  onClose(): void;
}

/** The same as a drag, without a pointer. */
export function LinkDialog({ card, cards, link, onClose }: LinkDialogProps): ReactNode {
  const [relation, setRelation] = useState("parent");
  const pick = (other: string): void => {
    onClose();
    const pair = relation === "child" ? { parent: card.id, child: other } : { parent: other, child: card.id };
    void link({ ...pair, kind: relation === "related" ? "related" : "gates" });
  };
  return (
    <Dialog title="Link a card" description={<bdi>{clip(card.title, 200)}</bdi>} onClose={onClose}>
      <label className="mb-4 flex flex-col gap-1 font-medium">
        This card
        <select className="control font-normal" value={relation} onChange={(event) => setRelation(event.target.value)}>
          <Options of={RELATIONS} />
        </select>
      </label>
      <CardPicker
        board={card.board}
        label="The other card"
        suggestions={cards}
        fits={({ id, status }) => id !== card.id && status !== "archived"}
        onPick={pick}
      />
    </Dialog>
  );
}
