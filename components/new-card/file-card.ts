import { type Consequence, clausesOf, gatesOf } from "@/components/card/check-fields";
import { linesOf } from "@/components/card/lines";
import { requireAttachable, upload } from "@/components/data/api";
import type { Perform } from "@/components/data/operations";
import { showWarnings } from "@/components/ui/button";
import type { FormValues } from "@/components/ui/form-values";
import { messageOf } from "@/lib/model/errors";
import type { CardView } from "@/lib/model/views/card";
import type { Input } from "@/lib/operations/types";

export type Draft = Input<"cards.create">;

const UPLOAD_HOLD = {
  initial_status: "blocked",
  block_kind: "transient",
  block_clearer: "requester",
  block_reason: "Held until its files are attached",
} as const;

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

/** A worker starts within milliseconds, so a card with files is held until all of them have arrived. */
export async function fileCard(perform: Perform, draft: Draft, files: File[], key: string): Promise<CardView> {
  files.forEach(requireAttachable);
  const held = files.length > 0 && !draft.triage;
  const card = await perform("cards.create", { ...draft, ...(held && UPLOAD_HOLD) }, key);
  showWarnings(card.warnings);
  try {
    for (const file of files) await upload(card, file);
    if (held) await perform("cards.unblock", { id: card.id });
  } catch (error) {
    showWarnings([`The card was created, and is held: attach any missing file, then release it. ${messageOf(error)}`]);
  }
  return card;
}
