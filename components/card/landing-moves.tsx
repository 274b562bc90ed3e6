import { toast } from "sonner";
import type { CardDetails } from "@/components/data/queries";
import { TextArea } from "@/components/ui/fields";
import { clip } from "@/lib/model/format";
import { branchName } from "@/lib/model/landing-words";
import { followLanding } from "./landing-news";
import { always, type MoveForm } from "./move-form";
import { handoffInForce, shownHash } from "./shown";

const BRANCH_CHARACTERS = 28;

/** Such as "land on main", for a button. */
export function landingAction({ destination, landings }: CardDetails): string {
  const branch = clip(branchName(destination?.branch), BRANCH_CHARACTERS);
  if (destination?.method !== "pull-request") return `land on ${branch}`;
  return `${landings.some((landing) => landing.pull_request) ? "update the" : "open a"} pull request to ${branch}`;
}

export function whatLandingDoes(card: CardDetails): string {
  const branch = branchName(card.destination?.branch);
  const end = {
    merge: `and moves ${branch}`,
    push: `and pushes ${branch}`,
    "pull-request": "and pushes it for a pull request",
  }[card.destination?.method ?? "merge"];
  const carried = handoffInForce(card)?.changes?.carries?.map((parent) => parent.card) ?? [];
  const along = carried.length > 0 ? ` The work of ${carried.join(", ")} goes with it.` : "";
  return `Muster merges this commit with ${branch}, runs the gates on the result, ${end}.${along}`;
}

export function whatFailureDoes({ task }: CardDetails): string {
  return `After a conflict or a red gate, the card goes back to ${task.implementer ?? task.assignee ?? "its queue"}.`;
}

export function land(shown: CardDetails): MoveForm {
  return {
    label: landingAction(shown).replace(/^./, (first) => first.toUpperCase()),
    main: always,
    verb: "land",
    describe: (card) => `${whatLandingDoes(card)} ${whatFailureDoes(card)}`,
    submit: async ({ id, card, perform }) =>
      followLanding(
        await perform("cards.land", { id, hash: shownHash(card), method: card.destination?.method, wait: false }),
      ),
  };
}

export const revert: MoveForm = {
  label: "Revert",
  verb: "revert",
  describe: ({ task }) =>
    `A new card takes this change back from ${branchName(task.target_branch)}. It is checked and reviewed before it lands.`,
  fields: () => <TextArea name="reason" markdown label="Reason" hint="Optional." rows={2} />,
  async submit({ id, card, values, perform }) {
    const made = await perform("cards.revert", { id, hash: shownHash(card), reason: values.optional("reason") });
    toast.success(`Created ${made.id}, which comes to review once it is checked`);
  },
};
