import { clip } from "@/lib/model/format";

/** Every card of a swarm repeats the goal, so a long one is left to the root. */
const GOAL_CHARACTERS = 8000;

export const VERIFIER_TASK =
  "Check each worker's hand-off against the goal. Look at the evidence itself, and not only at the summaries.\n\n" +
  'Complete this card with the metadata `{"gate": "pass"}` if the work is fit to be combined. Otherwise use ' +
  '`{"gate": "fail"}`, and say in the summary what is missing: that holds the synthesis. In the browser, ' +
  "choose Pass or Fail.";

export const SYNTHESIZER_TASK =
  "Combine the workers' verified hand-offs into the one result that the goal asks for. Heed the verifier's " +
  "remarks, and say where the workers disagree.";

export function rootBrief(goal: string): string {
  return `${goal}\n\n---\n\nThe comments on this card are the swarm's shared notes.`;
}

export function memberBrief(task: string, goal: string, rootId: string): string {
  return [
    task,
    "## The swarm's goal",
    clip(goal, GOAL_CHARACTERS),
    "## Shared notes",
    `Card ${rootId} holds the whole goal, and its comments are the swarm's shared notes. Read them before you ` +
      "start, and comment there on whatever the others should know.",
  ].join("\n\n");
}
