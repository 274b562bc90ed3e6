import { FieldRow, Options, SelectField, TextArea } from "@/components/ui/fields";
import { Markdown } from "@/components/ui/markdown";
import { Notice } from "@/components/ui/notice";
import type { BlockKind, Clearer } from "@/lib/model/statuses";
import { always, type MoveForm } from "./move-form";
import { WakeField, wakeTimeOf } from "./wake-field";
import { OptionalReason } from "./work-moves";

const KINDS: Record<BlockKind, string> = {
  needs_input: "It needs an answer",
  capability: "A tool or access is missing",
  transient: "Something is down for now",
  dependency: "It depends on another card",
};

const CLEARERS: Record<Clearer | "", string> = {
  "": "Whoever fits",
  requester: "Whoever asked for it",
  orchestrator: "An orchestrator",
  reviewer: "A reviewer",
};

export const block: MoveForm = {
  label: "Block",
  main: ({ worked_by_caller }) => worked_by_caller,
  verb: "block",
  describe: () => "Work stops, and the card is held until someone clears it.",
  fields: () => (
    <>
      <TextArea name="reason" markdown label="What stands in the way" required />
      <FieldRow>
        <SelectField name="kind" label="Kind">
          <Options of={KINDS} />
        </SelectField>
        <SelectField name="clearer" label="Who may clear it">
          <Options of={CLEARERS} />
        </SelectField>
      </FieldRow>
    </>
  ),
  submit: ({ id, seen, values, perform }) =>
    perform("cards.block", {
      id,
      seen,
      reason: values.text("reason"),
      kind: values.choice<BlockKind>("kind"),
      clearer: values.choice<Clearer>("clearer"),
    }),
};

export const unblock: MoveForm = {
  label: "Unblock",
  main: always,
  verb: "unblock",
  describe: () => "The card goes back to its queue, and whoever works on it next reads your answer.",
  fields: ({ task: { hold } }, now) => (
    <>
      {hold && (
        <Notice>
          <Markdown text={hold.reason} plain={hold.kind === "breaker"} />
        </Notice>
      )}
      <TextArea name="reason" markdown label="Answer" required={hold?.kind === "needs_input"} />
      {now?.task.hold && (now.task.hold.reason !== hold?.reason || now.task.hold.number !== hold?.number) && (
        <Notice tone="warn">
          <p className="font-medium">Since you opened this, the card has asked:</p>
          <Markdown text={now.task.hold.reason} plain={now.task.hold.kind === "breaker"} />
        </Notice>
      )}
    </>
  ),
  submit: ({ id, seen, values, perform }) => perform("cards.unblock", { id, seen, reason: values.text("reason") }),
};

export const schedule: MoveForm = {
  label: "Schedule",
  verb: "schedule",
  describe: () => "Work stops, and the card is parked until the time that you give.",
  fields: () => (
    <>
      <WakeField />
      <OptionalReason />
    </>
  ),
  submit({ id, seen, values, perform }) {
    const wake_at = wakeTimeOf(values);
    return perform("cards.schedule", { id, seen, wake_at, reason: values.optional("reason") });
  },
};

export const promote: MoveForm = {
  label: "Promote",
  main: always,
  verb: "promote",
  // A blocked card can be promoted too, but Unblock does the same there.
  fits: ({ task }) => task.status !== "blocked",
  describe: () => "The card joins its queue, and starts as soon as it can.",
  fields: () => <OptionalReason />,
  submit: ({ id, seen, values, perform }) => perform("cards.promote", { id, seen, reason: values.optional("reason") }),
};

export const archive: MoveForm = {
  label: "Archive",
  danger: true,
  verb: "archive",
  describe: ({ task }) =>
    task.status === "done"
      ? "It leaves the board for good, and its history stays."
      : "It is not done, so this cancels it for good. Any worker is stopped, and cards that wait for it keep waiting.",
  fields: () => <OptionalReason />,
  submit: ({ id, seen, values, perform }) => perform("cards.archive", { id, seen, reason: values.optional("reason") }),
};
