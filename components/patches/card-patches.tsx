import type { ReactNode } from "react";
import { useStanding } from "@/components/card/standing";
import type { CardDetails } from "@/components/data/queries";
import { Section } from "@/components/ui/layout";
import { PatchDecisions } from "./decisions";
import { Patch } from "./patch";
import { isOpen } from "./state";
import { useFileWatch } from "./use-file-watch";

export function CardPatches({ card }: { card: CardDetails }): ReactNode {
  const { patches, task } = card;
  const { underReview, can } = useStanding(card);
  const waiting = patches.some(isOpen);
  useFileWatch("cards.show", waiting && underReview);
  if (patches.length === 0) return null;
  return (
    <Section title="Patches">
      {waiting && <p className="text-muted">Nothing is written until a person approves this card.</p>}
      {patches.map((patch) => (
        <Patch
          key={patch.id}
          patch={patch}
          commentOn={underReview && can("review") ? task.id : undefined}
          actions={<PatchDecisions patch={patch} />}
        />
      ))}
    </Section>
  );
}
