import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import { type Consequence, clausesOf, gatesOf } from "./check-fields";
import { linesOf } from "./lines";

export type Draft = Input<"cards.createWithFiles">;

export function draftOf(board: string, values: FormValues): Draft {
  return {
    board,
    title: values.text("title"),
    body: values.optional("body"),
    assignee: values.optional("assignee"),
    // Unticked leaves it to the board.
    review: values.checked("review") || undefined,
    priority: values.number("priority"),
    tenant: values.optional("tenant"),
    parents: values.words("parents"),
    ...(values.optional("repository") && { workspace_kind: "worktree", workspace_path: values.optional("repository") }),
    host_labels: values.words("host_labels"),
    triage: values.checked("triage"),
    gates: gatesOf(values),
    consequence: values.choice<Consequence>("consequence"),
    ...(values.checked("goal_mode") && {
      goal_mode: true,
      goal: { ...clausesOf(values), criteria: linesOf(values, "criteria") },
      goal_max_turns: values.number("goal_max_turns"),
    }),
    max_usd: values.number("max_usd"),
    max_tokens: values.number("max_tokens"),
  };
}
