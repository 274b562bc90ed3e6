import { type ReactNode, useState } from "react";
import { followLanding } from "@/components/card/landing-news";
import { usePerform } from "@/components/data/operations";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import { Rows } from "@/components/ui/layout";
import type { Output } from "@/lib/api/operations/types";
import { plural } from "@/lib/model/format";
import { branchName } from "@/lib/model/landing-words";
import type { Destination } from "@/lib/model/views/landing";

export type QueueItem = Output<"review.queue">["items"][number];

const LOW_RISK = "Each is routine and passed all of its checks.";

const DECISIONS = {
  reject: { verb: "Reject", effect: "They are cancelled for good, and cards that wait for them keep waiting." },
  approve: { verb: "Approve", effect: LOW_RISK },
  land: {
    verb: "Approve and land",
    effect: `${LOW_RISK} They land in turn, and one that conflicts or fails a gate goes back to its maker.`,
  },
  keep: { verb: "Approve without landing", effect: `${LOW_RISK} Their work stays unlanded until someone lands it.` },
};

function describeDestination({ branch, method }: Destination): string {
  return `${method === "pull-request" ? "pull request to" : "lands on"} ${branchName(branch)}`;
}

export function Bulk({ chosen, onDecided }: { chosen: QueueItem[]; onDecided: (ids: string[]) => void }): ReactNode {
  const perform = usePerform();
  // The dialog decides what it listed when it opened.
  const [open, setOpen] = useState<{ decision: keyof typeof DECISIONS; items: QueueItem[] } | null>(null);
  const lands = chosen.some((item) => item.destination);
  return (
    <>
      {chosen.length > 0 && (
        <div className="flex flex-wrap gap-2 border-t p-2 *:flex-1">
          <Button look="danger" onClick={() => setOpen({ decision: "reject", items: chosen })}>
            Reject {chosen.length}
          </Button>
          <Button look="primary" onClick={() => setOpen({ decision: lands ? "land" : "approve", items: chosen })}>
            {lands ? "Approve and land" : "Approve"} {chosen.length}
          </Button>
          {lands && (
            <Button look="quiet" onClick={() => setOpen({ decision: "keep", items: chosen })}>
              Approve {chosen.length} without landing
            </Button>
          )}
        </div>
      )}
      {open && (
        <FormDialog
          title={`${DECISIONS[open.decision].verb}${open.decision === "keep" ? ":" : ""} ${plural(open.items.length, "card")}`}
          description={DECISIONS[open.decision].effect}
          verb={DECISIONS[open.decision].verb}
          draft={`bulk-decision:${open.decision === "reject" ? "reject" : "approve"}`}
          danger={open.decision === "reject"}
          onClose={() => setOpen(null)}
          submit={async (values, key) => {
            const items = open.items.map(({ id, hash, title, destination }) => ({
              id,
              seen: { title },
              hash: hash ?? "",
              method: destination?.method,
            }));
            const decision = open.decision === "reject" ? "reject" : "approve";
            const input = { items, note: values.optional("note"), merge: open.decision === "land" };
            const { cards } = await perform("review.decide", { ...input, decision }, key);
            for (const card of cards) if (card.landing === "queued") followLanding(card);
            onDecided(items.map((item) => item.id));
          }}
        >
          <Rows>
            {open.items.map((item) => (
              <li key={item.id} className="flex items-baseline justify-between gap-3 px-3 py-1.5">
                <bdi className="truncate">{item.title}</bdi>
                {open.decision === "land" && item.destination && (
                  <span className="max-w-1/2 shrink-0 truncate text-muted text-xs">
                    {describeDestination(item.destination)}
                  </span>
                )}
              </li>
            ))}
          </Rows>
          <TextArea name="note" markdown label="Note" hint="Optional. Kept on each card." rows={2} />
        </FormDialog>
      )}
    </>
  );
}
