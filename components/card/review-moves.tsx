import type { ReactNode } from "react";
import type { CardDetails } from "@/components/data/queries";
import { Patch } from "@/components/learning/patches/patch";
import { isOpen, whatApprovalWrites } from "@/components/learning/patches/state";
import { type CommentTarget, isWritten } from "@/components/shared/line-comments/drafts";
import { chosenComments, RequestFields, UnsentWarning } from "@/components/shared/line-comments/unsent";
import { Mark } from "@/components/shared/mark";
import { TextArea } from "@/components/ui/fields";
import { whatApprovalStarts } from "@/lib/model/approval-words";
import { branchName } from "@/lib/model/landing-words";
import { landingAction, whatFailureDoes, whatLandingDoes } from "./landing-moves";
import { followLanding } from "./landing-news";
import { always, type MoveCall, type MoveForm } from "./move-form";
import { shownHash } from "./shown";
import { OptionalReason } from "./work-moves";

/** What the work is held to, and where it goes. A decision is about these as much as about the hand-off. */
export const ASKED: (keyof CardDetails["task"])[] = ["title", "body", "target_branch"];

/** Names the hand-off that was on screen, so that a decision never lands on a newer one. */
export function decisionOn(card: CardDetails): { id: string; hash?: string } {
  return { id: card.task.id, hash: shownHash(card) };
}

function commentTarget(card: CardDetails): CommentTarget {
  return { card: card.task.id, handoff: shownHash(card) ?? "" };
}

/** What the main approval does, which for work with a commit is to land it. */
export function whatApprovalDoes(card: CardDetails, lands = card.destination !== null): string {
  const writes = whatApprovalWrites(card.patches);
  if (lands)
    return [whatLandingDoes(card), writes, `Then it ${whatApprovalStarts(card.on_approval)}`].filter(Boolean).join(" ");
  return `${writes ? `${writes} It also` : "Approving"} ${whatApprovalStarts(card.on_approval)}`;
}

/** The dialog also opens from the board, where no diff has been on screen. */
function ApprovalFields({ card }: { card: CardDetails }): ReactNode {
  return (
    <>
      <Mark mark={card.task.mark} />
      {card.patches.filter(isOpen).map((patch) => (
        <Patch key={patch.id} patch={patch} />
      ))}
      <UnsentWarning card={card.task.id} />
      <TextArea name="note" markdown label="Note" hint="Optional." rows={2} />
    </>
  );
}

async function submitApproval({ card, seen, values, lineComments, perform }: MoveCall, merge: boolean): Promise<void> {
  const approved = await perform("cards.approve", {
    ...decisionOn(card),
    seen,
    note: values.optional("note"),
    merge,
    method: card.destination?.method,
    wait: false,
  });
  lineComments.remove(lineComments.all);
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
    about: ASKED,
    describe: (card) => `${whatApprovalDoes(card)}${lands ? ` ${whatFailureDoes(card)}` : ""}`,
    fields: (card) => <ApprovalFields card={card} />,
    submit: (call) => submitApproval(call, lands),
  };
}

export const approveWithoutLanding: MoveForm = {
  label: "Approve without landing",
  verb: "approve",
  about: ASKED,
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
  fields: (card) => <RequestFields {...commentTarget(card)} />,
  async submit({ card, seen, values, lineComments, perform }) {
    const chosen = chosenComments(lineComments.all, commentTarget(card), values);
    const comments = chosen.filter(isWritten).map(({ handoff: _handoff, ...comment }) => comment);
    await perform("cards.requestChanges", { ...decisionOn(card), seen, reason: values.optional("reason"), comments });
    lineComments.remove(chosen);
  },
};

export const reject: MoveForm = {
  label: "Reject",
  danger: true,
  verb: "reject",
  about: ASKED,
  describe: () => "The card is cancelled for good, and cards that wait for it keep waiting.",
  fields: () => <OptionalReason />,
  submit: ({ card, seen, values, perform }) =>
    perform("cards.reject", { ...decisionOn(card), seen, reason: values.optional("reason") }),
};

export const reopen: MoveForm = {
  label: "Reopen",
  verb: "reopen_review",
  describe: () => "The card leaves review undecided, and is worked on again.",
  fields: () => <OptionalReason />,
  submit: ({ id, seen, values, perform }) =>
    perform("cards.reopenReview", { id, seen, reason: values.optional("reason") }),
};
