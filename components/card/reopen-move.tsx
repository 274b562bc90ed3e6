import { TextArea } from "@/components/ui/fields";
import type { MoveForm } from "./move-form";

export const reopenDone: MoveForm = {
  label: "Reopen",
  verb: "reopen",
  describe: () => "The card is worked on again. Cards that wait for it, and have not started, wait again.",
  fields: () => <TextArea name="reason" markdown label="What is still to be done" required />,
  submit: ({ id, seen, values, perform }) => perform("cards.reopen", { id, seen, reason: values.text("reason") }),
};
