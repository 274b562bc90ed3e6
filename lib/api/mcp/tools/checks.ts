import { can } from "@/lib/model/access";
import type { SelfView } from "@/lib/model/views/people";
import { compact } from "../present";
import { type Tool, toolFor } from "../tool";

const orchestrators = (self: SelfView): boolean => can(self, "route");

/** Saying what a card must pass. */
export const CHECK_TOOLS: Tool[] = [
  toolFor("kanban_gates", "gates.list", {
    audience: [orchestrators],
    present: (gates) => ({
      gates: gates.map(({ name, description, command, probe }) => ({
        name,
        description,
        command,
        ...(probe && { probe }),
      })),
    }),
  }),
  toolFor("kanban_set_checks", "cards.setChecks", {
    audience: [orchestrators],
    required: ["task_id"],
    present: ({ id, gates, consequence, completion_contract, goal }) =>
      compact({
        task_id: id,
        gates: gates.map(({ name, command }) => name ?? command),
        consequence,
        completion_contract,
        goal: goal && compact(goal),
      }),
  }),
];
