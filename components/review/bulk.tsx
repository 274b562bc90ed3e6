import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import { Rows } from "@/components/ui/layout";
import type { Output } from "@/lib/api/operations/types";
import { plural } from "@/lib/model/format";

export type QueueItem = Output<"review.queue">["items"][number];

const DECISIONS = {
  reject: { verb: "Reject", effect: "They are cancelled for good, and cards that wait for them keep waiting." },
  approve: { verb: "Approve", effect: "Each is routine and passed all of its checks. Nothing is merged." },
};

export function Bulk({ chosen, onDecided }: { chosen: QueueItem[]; onDecided: (ids: string[]) => void }): ReactNode {
  const perform = usePerform();
  // The dialog decides what it listed when it opened.
  const [open, setOpen] = useState<{ decision: keyof typeof DECISIONS; items: QueueItem[] } | null>(null);
  return (
    <>
      {chosen.length > 0 && (
        <div className="flex gap-2 border-t p-2 *:flex-1">
          <Button look="danger" onClick={() => setOpen({ decision: "reject", items: chosen })}>
            Reject {chosen.length}
          </Button>
          <Button look="primary" onClick={() => setOpen({ decision: "approve", items: chosen })}>
            Approve {chosen.length}
          </Button>
        </div>
      )}
      {open && (
        <FormDialog
          title={`${DECISIONS[open.decision].verb} ${plural(open.items.length, "card")}`}
          description={DECISIONS[open.decision].effect}
          verb={DECISIONS[open.decision].verb}
          danger={open.decision === "reject"}
          onClose={() => setOpen(null)}
          submit={async (values, key) => {
            const items = open.items.map(({ id, hash }) => ({ id, hash: hash ?? "" }));
            await perform("review.decide", { decision: open.decision, items, note: values.optional("note") }, key);
            onDecided(items.map((item) => item.id));
          }}
        >
          <Rows>
            {open.items.map((item) => (
              <li key={item.id} dir="auto" className="truncate px-3 py-1.5">
                {item.title}
              </li>
            ))}
          </Rows>
          <TextArea name="note" label="Note" hint="Optional. Kept on each card." rows={2} />
        </FormDialog>
      )}
    </>
  );
}
