import type { ReactNode } from "react";
import { useOperation } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { Checkbox, FieldGroup, Options, SelectField, TextArea } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import type { GateSpec, GoalContract } from "@/lib/model/checks";
import { CONSEQUENCES } from "@/lib/model/statuses";
import { linesOf } from "./lines";

export type Consequence = (typeof CONSEQUENCES)[number];
type Clause = Exclude<keyof GoalContract, "criteria">;

export const CONSEQUENCE_WORDS: Record<Consequence, string> = {
  routine: "Routine: its checks must pass",
  standard: "Standard: a second model must agree too",
  critical: "Critical: a check, a second model and a person",
};

export const CLAUSE_LABELS: Record<Clause, string> = {
  outcome: "The end result",
  verification: "What proves it",
  constraints: "What must not break",
  boundaries: "What may be touched",
  stop_when: "When to stop and ask",
};
export const CLAUSES = Object.keys(CLAUSE_LABELS) as Clause[];

/** The gates that a card does not have yet. */
export function GateFields({ present = [] }: { present?: GateSpec[] }): ReactNode {
  const { data: named } = useOperation("gates.list", {});
  const offered = named?.filter((gate) => !present.some(({ name }) => name === gate.name)) ?? [];
  return (
    <>
      {offered.length > 0 && (
        <FieldGroup legend="Checks that must pass">
          {offered.map(({ name, description }) => (
            <Checkbox key={name} name="named_gates" value={name} label={name} hint={description} />
          ))}
        </FieldGroup>
      )}
      {useCan("route") && (
        <>
          <TextArea
            name="gates"
            label="Commands that must succeed"
            hint="One a line. They run once the worker has stopped: in a repository, on a clean checkout of its commit."
            placeholder="npm test"
            className="font-mono"
            rows={2}
          />
          <TextArea
            name="probes"
            label="Probes of what the worker left running"
            hint="One a line. They run in its workspace, and are skipped when the work lands."
            placeholder="curl -f localhost:3000/health"
            className="font-mono"
            rows={1}
          />
        </>
      )}
    </>
  );
}

export function gatesOf(values: FormValues): string[] {
  return [...values.all("named_gates"), ...linesOf(values, "gates")];
}

/** Offers the level in force, which sends nothing, and those above it. */
export function ConsequenceField({ least }: { least: Consequence }): ReactNode {
  const higher = CONSEQUENCES.slice(CONSEQUENCES.indexOf(least) + 1).map((level) => [level, CONSEQUENCE_WORDS[level]]);
  return (
    <SelectField name="consequence" label="How much is at stake?">
      <Options of={{ "": CONSEQUENCE_WORDS[least], ...Object.fromEntries(higher) }} />
    </SelectField>
  );
}

export function ClauseFields({ goal }: { goal?: GoalContract | null }): ReactNode {
  return CLAUSES.map((clause) => (
    <TextArea key={clause} name={clause} label={CLAUSE_LABELS[clause]} rows={1} defaultValue={goal?.[clause] ?? ""} />
  ));
}

export function clausesOf(values: FormValues): Omit<GoalContract, "criteria"> {
  return Object.fromEntries(CLAUSES.map((clause) => [clause, values.optional(clause) ?? null]));
}
