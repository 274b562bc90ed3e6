import { TextArea } from "@/components/ui/fields";
import type { MoveForm } from "./move-form";
import { OptionalReason } from "./work-moves";

export const pauseGoal: MoveForm = {
  label: "Pause goal",
  main: ({ task }) => task.status === "running",
  verb: "pause_goal",
  fits: ({ task, under_review }) =>
    task.goal_mode && !under_review && (task.status === "running" || task.status === "ready"),
  describe: () => "Its worker is stopped, and the card waits until someone releases it. That counts as no failure.",
  fields: () => <OptionalReason />,
  submit: ({ id, seen, values, perform }) =>
    perform("cards.pauseGoal", { id, seen, reason: values.optional("reason") }),
};

export const takeOver: MoveForm = {
  label: "Take over",
  main: ({ task }) => task.goal_mode,
  verb: "take_over",
  fits: ({ task, worked_by_caller }) => task.status === "running" && !worked_by_caller,
  describe: () =>
    "Its worker is stopped, which counts as no failure, and the card is assigned to you. Its checks still apply.",
  submit: ({ id, seen, perform }) => perform("cards.takeOver", { id, seen }),
};

export const override: MoveForm = {
  label: "Override",
  danger: true,
  verb: "override",
  describe: () => "The latest hand-off passes without its checks. The card says “overridden”, and keeps your reason.",
  fields: () => <TextArea name="reason" label="Why the checks do not apply" rows={3} required />,
  submit({ id, card, seen, values, perform }) {
    const passed = card.waiting_handoff ?? card.handoffs.findLast(({ kind }) => kind !== "progress");
    return perform("cards.override", { id, seen, hash: passed?.hash, reason: values.text("reason") });
  },
};
