import type { ReactNode } from "react";
import { ClauseFields, ConsequenceField, GateFields } from "@/components/shared/check-fields";
import { Checkbox, FieldRow, TextArea, TextField } from "@/components/ui/fields";
import { DEFAULT_GOAL_TURNS } from "@/lib/model/checks";
import type { BoardView } from "@/lib/model/views/fleet";

const WITH_DESCENDANTS = "With the cards that it creates.";

export function ProofFields({ board, goalMode }: { board: BoardView; goalMode?: boolean }): ReactNode {
  return (
    <details>
      <summary className="w-fit rounded text-muted hover:text-ink">Checks, goal and budget</summary>
      <div className="mt-4 flex flex-col gap-4">
        <GateFields />
        <ConsequenceField least={board.policy.consequence} />
        <Checkbox
          name="goal_mode"
          label="Keep going until it is proven done"
          hint="Goal mode: after each turn, the checks and a judging model decide whether the worker goes on."
        />
        {/* Disabled and not removed, so that unticking the box loses nothing that was typed. */}
        <fieldset disabled={!goalMode} className="flex min-w-0 flex-col gap-4 border-s ps-4 disabled:hidden">
          <legend className="sr-only">The goal</legend>
          <p className="text-muted text-xs">All of this is optional: without it, the title and details are the goal.</p>
          <ClauseFields />
          <TextArea name="criteria" label="Criteria" hint="One a line. Each needs evidence of its own." rows={2} />
          <TextField
            name="goal_max_turns"
            label="Most turns"
            type="number"
            min={1}
            placeholder={`${DEFAULT_GOAL_TURNS}`}
          />
        </fieldset>
        <FieldRow>
          <TextField
            name="max_usd"
            label="Budget in US dollars"
            hint={WITH_DESCENDANTS}
            type="number"
            min={0}
            step="any"
            placeholder="No limit"
          />
          <TextField
            name="max_tokens"
            label="Budget in tokens"
            hint={WITH_DESCENDANTS}
            type="number"
            min={1}
            placeholder="No limit"
          />
        </FieldRow>
      </div>
    </details>
  );
}
