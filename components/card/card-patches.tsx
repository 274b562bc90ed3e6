import type { ReactNode } from "react";
import type { CardDetails } from "@/components/data/queries";
import { PatchDecisions } from "@/components/learning/patches/decisions";
import { Patch } from "@/components/learning/patches/patch";
import { isOpen } from "@/components/learning/patches/state";
import { useFileWatch } from "@/components/learning/patches/use-file-watch";
import { Section } from "@/components/ui/layout";
import { useShown } from "./shown";

export function CardPatches({ card }: { card: CardDetails }): ReactNode {
  const { patches, task } = card;
  const waiting = patches.some(isOpen);
  const { shown } = useShown(card);
  useFileWatch("cards.show", waiting && card.under_review);
  if (patches.length === 0) return null;
  return (
    <Section title="Patches">
      {waiting && <p className="text-muted">Nothing is written until a person approves this card.</p>}
      {patches.map((patch) => (
        <Patch
          key={patch.id}
          patch={patch}
          commentOn={card.moves.includes("request_changes") ? { card: task.id, handoff: shown?.hash ?? "" } : undefined}
          actions={<PatchDecisions patch={patch} />}
        />
      ))}
    </Section>
  );
}
