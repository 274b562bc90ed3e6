import { X } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useHasDraft } from "@/components/data/drafts";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { CLAUSE_LABELS, CLAUSES, ClauseFields, clausesOf } from "@/components/shared/check-fields";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import { Steady } from "@/components/ui/steady";
import { DEFAULT_GOAL_TURNS } from "@/lib/model/checks";
import { plural } from "@/lib/model/format";
import { pick, type Seen } from "@/lib/model/seen";
import type { CardView } from "@/lib/model/views/card";
import { showsCheckForms } from "./sets-checks";

export function Goal({ card }: { card: CardDetails }): ReactNode {
  const { id, goal, goal_mode, goal_turns, goal_max_turns } = card.task;
  const perform = usePerform();
  const setsChecks = showsCheckForms(card);
  const criterionDraft = `criterion:${id}`;
  const addsCriterion = useHasDraft(criterionDraft) || setsChecks;
  if (!goal_mode && !goal) return null;
  const clauses = Object.fromEntries(CLAUSES.map((clause) => [clause, goal?.[clause] ?? null]));
  const save: Submit = async (values, key) => {
    const { seen, ...edits } = values.edits(clausesOf(values));
    if (Object.keys(edits).length === 0) return;
    // The form sees each clause by itself, and a refusal tells of them under `goal`.
    const told = values.seen.goal as Seen | undefined;
    const known = told || values.seen.has_goal ? pick({ ...seen, ...told }, Object.keys(edits)) : null;
    await perform("cards.setChecks", { id, goal: edits, seen: { goal: known } }, key);
  };
  const actions = (
    <span className="flex items-center gap-2 text-muted text-xs">
      {goal_mode && `${goal_turns} of ${plural(goal_max_turns ?? DEFAULT_GOAL_TURNS, "turn")} used`}
      <FormButton
        offered={setsChecks}
        button={{ look: "quiet", children: "Edit the goal" }}
        title="Edit the goal"
        description="The judge reads it after the next turn."
        verb="Save"
        draft={`goal:${id}`}
        seen={{ ...clauses, has_goal: goal !== null }}
        submit={save}
      >
        <ClauseFields goal={goal} />
      </FormButton>
    </span>
  );
  return (
    <Section title="Goal" actions={actions}>
      <div className="panel flex flex-col gap-3 p-3.5">
        <dl className="grid gap-x-4 gap-y-1.5 sm:grid-cols-[auto_minmax(0,1fr)]">
          {CLAUSES.filter((clause) => clause === "outcome" || goal?.[clause]).map((clause) => (
            <Fragment key={clause}>
              <dt className="text-muted">{CLAUSE_LABELS[clause]}</dt>
              <dd dir="auto" className="wrap-anywhere whitespace-pre-line">
                {goal?.[clause] || "What the title and details ask for"}
              </dd>
            </Fragment>
          ))}
        </dl>
        <Criteria task={card.task} removable={setsChecks} />
        {addsCriterion && (
          <Form
            draft={criterionDraft}
            after="reset"
            className="flex flex-col gap-2"
            submit={(values, key) =>
              perform("cards.setChecks", { id, add_criteria: [values.text("criterion")], seen: {} }, key)
            }
          >
            <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-2">
              <TextField name="criterion" label="New criterion" hideLabel placeholder="It must also…" required />
              <SubmitButton look="plain">Add criterion</SubmitButton>
            </div>
            <FormError />
          </Form>
        )}
      </div>
    </Section>
  );
}

function Criteria({ task: { id, goal }, removable }: { task: CardView; removable: boolean }): ReactNode {
  const perform = usePerform();
  const numbered = goal?.criteria.map((text, place) => ({ text, number: place + 1 }));
  return (
    <ol aria-label="Criteria" className="flex flex-col gap-1 border-t pt-3 empty:hidden">
      {numbered?.map(({ text, number }) => (
        <li key={number} className="flex items-center gap-2">
          <span className="text-muted tabular-nums">{number}.</span>
          <bdi className="wrap-anywhere min-w-0 flex-1">{text}</bdi>
          {removable && (
            <Steady identity={text}>
              <ActionButton
                look="quiet"
                aria-label={`Remove criterion ${number}`}
                action={() =>
                  perform("cards.setChecks", {
                    id,
                    remove_criterion: number,
                    seen: { goal: { criteria: goal?.criteria } },
                  })
                }
              >
                <X />
              </ActionButton>
            </Steady>
          )}
        </li>
      ))}
    </ol>
  );
}
