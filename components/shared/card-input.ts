import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import { type Consequence, clausesOf, gatesOf } from "./check-fields";
import { linesOf } from "./lines";

export type Draft = Input<"cards.createWithFiles">;

/** Choices beside the repositories. No name can be spelled like them, and a draft keeps no empty value. */
export const NO_REPOSITORY = "-";
export const BY_PATH = "/";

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
    ...workspaceOf(values),
    host_labels: values.words("host_labels"),
    triage: values.checked("triage"),
    gates: gatesOf(values),
    probes: linesOf(values, "probes"),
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

function workspaceOf(values: FormValues): Partial<Draft> {
  const [repo, path] = [values.optional("repo"), values.optional("workspace_path")];
  if (repo === NO_REPOSITORY) return { workspace_kind: "scratch" };
  if (repo === BY_PATH || (path && !repo)) return { workspace_kind: "worktree", workspace_path: path };
  return { repo };
}
