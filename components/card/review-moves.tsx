import type { CardDetails } from "@/components/data/queries";
import { TextArea } from "@/components/ui/fields";
import { firstLine, plural } from "@/lib/model/format";
import { canMove } from "@/lib/model/moves";
import { always, type MoveForm } from "./move-form";
import { OptionalReason } from "./work-moves";

/** Names the hand-off that was on screen, so that a decision never lands on a newer one. */
export function decisionOn({ task, handoffs }: CardDetails): { id: string; hash?: string } {
  return { id: task.id, hash: handoffs.at(-1)?.hash };
}

export function whatApprovalStarts({ links }: CardDetails): string {
  const [first, ...others] = links.filter(
    (link) => link.kind === "gates" && link.side === "child" && link.status === "todo",
  );
  if (!first) return "Approving marks it done. No other card waits for it.";
  const rest = others.length > 0 ? ` and ${plural(others.length, "other card")}` : "";
  const assignee = first.assignee ? ` (${first.assignee})` : "";
  return `Approving starts “${firstLine(first.title, 60)}”${assignee}${rest}, unless held up by something else.`;
}

export const approve: MoveForm = {
  label: "Approve",
  main: always,
  offered: (_card, { underReview, approves }) => underReview && approves,
  describe: whatApprovalStarts,
  fields: () => <TextArea name="note" label="Note" hint="Optional." rows={2} />,
  submit: ({ card, values, perform }) =>
    perform("cards.approve", { ...decisionOn(card), note: values.optional("note") }),
};

export const requestChanges: MoveForm = {
  label: "Request changes",
  main: always,
  offered: (_card, { underReview, can }) => underReview && can("review"),
  describe: ({ task }) => `The card goes back to ${task.implementer ?? "its queue"}, with your words in hand.`,
  fields: () => <TextArea name="reason" label="What should change" required />,
  submit: ({ card, values, perform }) =>
    perform("cards.requestChanges", { ...decisionOn(card), reason: values.text("reason") }),
};

export const reject: MoveForm = {
  label: "Reject",
  danger: true,
  offered: requestChanges.offered,
  describe: () => "The card is cancelled for good, and cards that wait for it keep waiting.",
  fields: () => <OptionalReason />,
  submit: ({ card, values, perform }) =>
    perform("cards.reject", { ...decisionOn(card), reason: values.optional("reason") }),
};

export const reopen: MoveForm = {
  label: "Reopen",
  offered: ({ task }, { can }) => canMove("reopen_review", task.status) && (can("route") || can("review")),
  describe: () => "The card leaves review undecided, and is worked on again.",
  fields: () => <OptionalReason />,
  submit: ({ id, values, perform }) => perform("cards.reopenReview", { id, reason: values.optional("reason") }),
};
