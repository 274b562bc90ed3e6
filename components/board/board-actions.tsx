import { Split } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Proposals } from "@/components/automation/planning/proposals";
import { SwarmButton } from "@/components/automation/planning/swarm";
import { CardPicker } from "@/components/board/search/card-picker";
import { useOperation } from "@/components/data/operations";
import { useBoards, useCan } from "@/components/data/session";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Pending } from "@/components/ui/pending";
import { StatusLabel } from "@/components/ui/status";
import { PLANNABLE_STATUSES } from "@/lib/model/views/orchestration";

const SUGGESTIONS = 8;

export function BoardActions({ board }: { board: string }): ReactNode {
  const frozen = useBoards().some(({ slug, archived }) => slug === board && archived);
  if (!useCan("route") || frozen) return null;
  return (
    <>
      <DialogButton
        look="quiet"
        title="Specify or decompose a card"
        dialog={(onClose) => <PlanDialog board={board} onClose={onClose} />}
      >
        <Split />
        Plan
      </DialogButton>
      <SwarmButton board={board} />
    </>
  );
}

function PlanDialog({ board, onClose }: { board: string; onClose: () => void }): ReactNode {
  const [id, setId] = useState<string>();
  const triage = useOperation("cards.list", { board, status: "triage", limit: SUGGESTIONS }, { gcTime: 0 });
  return (
    <Dialog
      wide
      title="Specify or decompose a card"
      description="Specify sharpens what a card asks. Decompose splits it between lanes."
      onClose={onClose}
    >
      {id ? (
        <ChosenCard id={id} onBack={() => setId(undefined)} />
      ) : (
        <CardPicker
          board={board}
          label="Card"
          suggestions={triage.data ?? []}
          fits={({ status }) => PLANNABLE_STATUSES.includes(status)}
          onPick={setId}
        />
      )}
    </Dialog>
  );
}

function ChosenCard({ id, onBack }: { id: string; onBack: () => void }): ReactNode {
  const query = useOperation("cards.show", { id });
  if (!query.data) return <Pending query={query} />;
  const { title, status } = query.data.task;
  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-center gap-3 rounded-md bg-sunken py-1 ps-3 pe-1">
        <StatusLabel status={status} />
        <bdi className="me-auto truncate">{title}</bdi>
        <Button look="quiet" onClick={onBack}>
          Another card
        </Button>
      </div>
      <Proposals card={query.data} />
    </div>
  );
}
