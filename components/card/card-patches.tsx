import type { ReactNode } from "react";
import type { CardDetails } from "@/components/data/queries";
import { PatchDecisions } from "@/components/learning/patches/decisions";
import { Patch } from "@/components/learning/patches/patch";
import { isOpen } from "@/components/learning/patches/state";
import { useFileWatch } from "@/components/learning/patches/use-file-watch";
import { Section } from "@/components/ui/layout";

export function CardPatches({ card }: { card: CardDetails }): ReactNode {
  const { patches, task } = card;
  const waiting = patches.some(isOpen);
  useFileWatch("cards.show", waiting && card.under_review);
  if (patches.length === 0) return null;
  return (
    <Section title="Patches">
      {waiting && <p className="text-muted">Nothing is written until a person approves this card.</p>}
      {patches.map((patch) => (
        <Patch
          key={patch.id}
          patch={patch}
          commentOn={card.moves.includes("request_changes") ? task.id : undefined}
          actions={<PatchDecisions patch={patch} />}
        />
      ))}
    </Section>
  );
}
