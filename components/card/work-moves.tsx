import type { ReactNode } from "react";
import { toast } from "sonner";
import type { PageInput } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { AssigneeField } from "@/components/shared/assignee-field";
import { Checkbox, FieldGroup, TextArea } from "@/components/ui/fields";
import type { Output } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import type { MoveCall, MoveForm } from "./move-form";

export const claim: MoveForm = {
  label: "Claim",
  main: ({ task, why }) => task.status === "ready" && (why.code === "manual" || why.code === "unassigned"),
  verb: "claim",
  describe: () => "The card is yours for a day, and nobody else starts on it. After that it goes back to its queue.",
  submit: ({ id, seen, perform }) => perform("cards.claim", { id, seen, ttl: "1d" }),
};

const handsOff = {
  main: ({ worked_by_caller }) => worked_by_caller,
  // On a card under review, completing would approve.
  fits: ({ under_review }) => !under_review,
} satisfies Partial<MoveForm>;

export const complete: MoveForm = {
  ...handsOff,
  label: "Complete",
  verb: "complete",
  describe: (card) =>
    checksWarning(card) +
    (card.needs_review
      ? "It needs a reviewer’s approval, so it goes to review."
      : "It is done, and cards that wait for it can start.") +
    takeoverWarning(card),
  fields: (card) => <HandoffFields card={card} />,
  async submit(call) {
    // A second press overrules a conflict, but must not turn a hand-off into the approval of someone else's.
    if (call.seen.status === "review" || call.card.under_review)
      throw new Refusal("conflict", `${call.id} has been handed off meanwhile, and is in review. Nothing was done.`);
    sayIfChecked(await call.perform("cards.complete", handoffOf(call)));
  },
};

export const requestReview: MoveForm = {
  ...handsOff,
  label: "Request review",
  verb: "request_review",
  describe: (card) =>
    `${checksWarning(card)}It waits until a reviewer other than you approves it.${takeoverWarning(card)}`,
  fields: (card) => (
    <>
      <HandoffFields card={card} />
      <AssigneeField name="reviewer" label="Reviewer" nobody="Any reviewer" />
    </>
  ),
  submit: (call) =>
    call
      .perform("cards.requestReview", { ...handoffOf(call), reviewer: call.values.optional("reviewer") })
      .then(sayIfChecked),
};

export const reclaim: MoveForm = {
  label: "Reclaim",
  main: ({ worked_by_caller }) => !worked_by_caller,
  verb: "reclaim",
  describe: ({ worked_by_caller }) =>
    worked_by_caller
      ? "You give the card up, and it is queued again."
      : "Its worker is stopped, and it is queued again.",
  fields: () => <OptionalReason />,
  submit: ({ id, seen, values, perform }) => perform("cards.reclaim", { id, seen, reason: values.optional("reason") }),
};

export function OptionalReason(): ReactNode {
  return <TextArea name="reason" markdown label="Reason" hint="Optional." rows={2} />;
}

function HandoffFields({ card }: { card: CardDetails }): ReactNode {
  const filenames = [...new Set(card.attachments.map((attachment) => attachment.filename))];
  return (
    <>
      {card.task.verifier && (
        <FieldGroup legend="Verdict">
          <Checkbox
            type="radio"
            name="verdict"
            value="pass"
            label="Pass"
            hint="The work is fit to build on."
            required
          />
          <Checkbox
            type="radio"
            name="verdict"
            value="fail"
            label="Fail"
            hint="Nothing that waits for this check starts. Say below what is wrong."
            required
          />
        </FieldGroup>
      )}
      <TextArea
        name="summary"
        markdown
        label={card.task.verifier ? "What you found" : "What was done"}
        hint="The reviewer reads this, and cards that wait for this one start with it."
      />
      {filenames.length > 0 && (
        <FieldGroup legend="Files that are part of the result">
          {filenames.map((filename) => (
            <Checkbox key={filename} name="artifacts" value={filename} label={filename} />
          ))}
        </FieldGroup>
      )}
    </>
  );
}

function checksWarning({ task }: CardDetails): string {
  if (task.verifier) return "What follows holds only if your verdict is Pass. ";
  return task.gates.length > 0 || task.goal_mode ? "What follows holds only if its checks pass. " : "";
}

function sayIfChecked({ handoff }: Output<"cards.complete">): void {
  if (handoff === "submitted") toast.info("Your hand-off is being checked. The card moves on if it passes.");
}

function takesOver({ task, worked_by_caller }: CardDetails): boolean {
  return task.status === "running" && !worked_by_caller;
}

function takeoverWarning(card: CardDetails): string {
  return takesOver(card) ? ` ${card.face.run?.claimed_by} is working on it, and is stopped first.` : "";
}

function handoffOf({ id, card, seen, values }: MoveCall): PageInput<"cards.complete"> {
  return {
    id,
    seen,
    summary: values.optional("summary"),
    metadata: card.task.verifier ? { gate: values.text("verdict") } : undefined,
    artifacts: values.all("artifacts"),
    force: takesOver(card),
  };
}
