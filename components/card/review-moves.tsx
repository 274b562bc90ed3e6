import type { ReactNode } from "react";
import type { CardDetails } from "@/components/data/queries";
import { Patch } from "@/components/learning/patches/patch";
import { isOpen, whatApprovalWrites } from "@/components/learning/patches/state";
import { isWritten, readDrafts, saveDrafts } from "@/components/shared/line-comments/drafts";
import { RequestFields, UnsentWarning } from "@/components/shared/line-comments/unsent";
import { TextArea } from "@/components/ui/fields";
import { firstLine, plural } from "@/lib/model/format";
import { branchName } from "@/lib/model/landing-words";
import { landingAction, whatFailureDoes, whatLandingDoes } from "./landing-moves";
import { followLanding } from "./landing-news";
import { always, type MoveCall, type MoveForm } from "./move-form";
import { shownHash } from "./shown";
import { OptionalReason } from "./work-moves";

/** Names the hand-off that was on screen, so that a decision never lands on a newer one. */
export function decisionOn(card: CardDetails): { id: string; hash?: string } {
  return { id: card.task.id, hash: shownHash(card) };
}

/** What the main approval does, which for work with a commit is to land it. */
export function whatApprovalDoes(card: CardDetails, lands = card.destination !== null): string {
  const writes = whatApprovalWrites(card.patches);
  if (lands) return [whatLandingDoes(card), writes, `Then it ${whatApprovalStarts(card)}`].filter(Boolean).join(" ");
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

async function submitApproval({ id, card, values, perform }: MoveCall, merge: boolean): Promise<void> {
  const approved = await perform("cards.approve", {
    ...decisionOn(card),
    note: values.optional("note"),
    merge,
    method: card.destination?.method,
    wait: false,
  });
  saveDrafts(id, []);
  if (approved.landing === "queued") followLanding(approved);
}

export function isLanding({ task }: CardDetails): boolean {
  return task.landing === "queued";
}

/** The main way to approve this card. */
export function approve(shown: CardDetails): MoveForm {
  const lands = shown.destination !== null;
  const start = shown.task.landing === "failed" ? "Try again to" : "Approve and";
  return {
    label: lands ? `${start} ${landingAction(shown)}` : "Approve",
    main: always,
    verb: "approve",
    describe: (card) => `${whatApprovalDoes(card)}${lands ? ` ${whatFailureDoes(card)}` : ""}`,
    fields: (card) => <ApprovalFields card={card} />,
    submit: (call) => submitApproval(call, lands),
  };
}

export const approveWithoutLanding: MoveForm = {
  label: "Approve without landing",
  verb: "approve",
  fits: ({ destination }) => destination !== null,
  describe: (card) =>
    `${whatApprovalDoes(card, false)} Its work stays off ${branchName(card.destination?.branch)} until someone lands it, or a card that builds on it.`,
  fields: (card) => <ApprovalFields card={card} />,
  submit: (call) => submitApproval(call, false),
};

export const requestChanges: MoveForm = {
  label: "Request changes",
  main: (card) => !isLanding(card),
  verb: "request_changes",
  describe: (card) =>
    `The card goes back to ${card.task.implementer ?? "its queue"}, with your words in hand.${isLanding(card) ? " Its landing is called off." : ""}`,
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
