import type { ReactNode } from "react";
import { toast } from "sonner";
import type { CardDetails } from "@/components/data/queries";
import { Patch } from "@/components/learning/patches/patch";
import { isOpen, whatApprovalWrites } from "@/components/learning/patches/state";
import { isWritten, readDrafts, saveDrafts } from "@/components/shared/line-comments/drafts";
import { RequestFields, UnsentWarning } from "@/components/shared/line-comments/unsent";
import { showWarnings } from "@/components/ui/button";
import { Checkbox, TextArea } from "@/components/ui/fields";
import { firstLine, plural } from "@/lib/model/format";
import { always, type MoveCall, type MoveForm } from "./move-form";
import { handoffInForce, shownHash } from "./shown";
import { OptionalReason } from "./work-moves";

/** Names the hand-off that was on screen, so that a decision never lands on a newer one. */
export function decisionOn(card: CardDetails): { id: string; hash?: string } {
  return { id: card.task.id, hash: shownHash(card) };
}

export function whatApprovalDoes(card: CardDetails): string {
  const writes = whatApprovalWrites(card.patches);
  return `${writes ? `${writes} It also` : "Approving"} ${whatApprovalStarts(card)}`;
}

function whatApprovalStarts({ links }: CardDetails): string {
  const [first, ...others] = links.filter(
    (link) => link.kind === "gates" && link.side === "child" && link.status === "todo",
  );
  if (!first) return "marks the card done. No other card waits for it.";
  const rest = others.length > 0 ? ` and ${plural(others.length, "other card")}` : "";
  const assignee = first.assignee ? ` (${first.assignee})` : "";
  return `starts “${firstLine(first.title, 60)}”${assignee}${rest}, unless held up by something else.`;
}

function canMerge(card: CardDetails): boolean {
  return card.task.repository !== null && Boolean(handoffInForce(card)?.changes?.file_count);
}

/** The dialog also opens from the board, where no diff has been on screen. */
function ApprovalFields({ card }: { card: CardDetails }): ReactNode {
  return (
    <>
      {card.patches.filter(isOpen).map((patch) => (
        <Patch key={patch.id} patch={patch} />
      ))}
      <UnsentWarning card={card.task.id} />
      <TextArea name="note" label="Note" hint="Optional." rows={2} />
    </>
  );
}

async function submitApproval({ id, card, values, perform }: MoveCall, merging: boolean): Promise<void> {
  const { merge, assignee } = await perform("cards.approve", {
    ...decisionOn(card),
    note: values.optional("note"),
    merge: merging,
  });
  if (merge?.outcome === "conflict") {
    showWarnings([
      `Not approved: it conflicts with ${merge.branch} in ${plural(merge.conflicts.length, "file")}, and went back to ${assignee ?? "its queue"}.`,
    ]);
    return;
  }
  saveDrafts(id, []);
  if (merge) toast.success(`Approved, and merged into ${merge.branch}`);
}

function whatMergingDoes({ task }: CardDetails): string {
  return `The commit that you read goes into the branch that ${task.repository} has checked out. If it conflicts, the card goes back to ${task.implementer ?? "its queue"}.`;
}

export const approve: MoveForm = {
  label: "Approve",
  main: always,
  verb: "approve",
  describe: whatApprovalDoes,
  fields: (card) => (
    <>
      <ApprovalFields card={card} />
      {canMerge(card) && <Checkbox name="merge" label="Merge it too" hint={whatMergingDoes(card)} />}
    </>
  ),
  submit: (call) => submitApproval(call, call.values.checked("merge")),
};

export const approveAndMerge: MoveForm = {
  label: "Approve and merge",
  verb: "approve",
  fits: canMerge,
  describe: (card) => `${whatMergingDoes(card)} ${whatApprovalDoes(card)}`,
  fields: (card) => <ApprovalFields card={card} />,
  submit: (call) => submitApproval(call, true),
};

export const requestChanges: MoveForm = {
  label: "Request changes",
  main: always,
  verb: "request_changes",
  describe: ({ task }) => `The card goes back to ${task.implementer ?? "its queue"}, with your words in hand.`,
  fields: ({ task }) => <RequestFields card={task.id} />,
  async submit({ id, card, values, perform }) {
    const comments = readDrafts(id).filter(isWritten);
    await perform("cards.requestChanges", { ...decisionOn(card), reason: values.optional("reason"), comments });
    saveDrafts(id, []);
  },
};

export const reject: MoveForm = {
  label: "Reject",
  danger: true,
  verb: "reject",
  describe: () => "The card is cancelled for good, and cards that wait for it keep waiting.",
  fields: () => <OptionalReason />,
  submit: ({ card, values, perform }) =>
    perform("cards.reject", { ...decisionOn(card), reason: values.optional("reason") }),
};

export const reopen: MoveForm = {
  label: "Reopen",
  verb: "reopen_review",
  describe: () => "The card leaves review undecided, and is worked on again.",
  fields: () => <OptionalReason />,
  submit: ({ id, values, perform }) => perform("cards.reopenReview", { id, reason: values.optional("reason") }),
};
