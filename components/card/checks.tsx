import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useHasDraft } from "@/components/data/drafts";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useBoards } from "@/components/data/session";
import {
  CONSEQUENCE_WORDS,
  type Consequence,
  ConsequenceField,
  GateFields,
  gatesOf,
} from "@/components/shared/check-fields";
import { linesOf } from "@/components/shared/lines";
import { FormButton } from "@/components/ui/dialog";
import type { Submit } from "@/components/ui/form";
import { Command, Section } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { formatInterval } from "@/lib/model/format";
import { CONSEQUENCES } from "@/lib/model/statuses";
import { showsCheckForms } from "./sets-checks";

/** What a hand-off must pass. How one fared is shown with that hand-off. */
export function Checks({ card }: { card: CardDetails }): ReactNode {
  const { task } = card;
  const perform = usePerform();
  const setsChecks = showsCheckForms(card);
  const ofBoard = useBoards().find(({ slug }) => slug === task.board)?.policy.consequence;
  const consequence = CONSEQUENCES.findLast((level) => level === ofBoard || level === task.consequence) ?? "routine";
  const contract = task.completion_contract !== "local-only" && task.completion_contract;
  const hasNone = task.gates.length === 0 && consequence === "routine" && !contract;
  const draft = `checks:${task.id}`;
  const hasDraft = useHasDraft(draft);
  if (hasNone && !setsChecks && !hasDraft) return null;

  const submit: Submit = async (values, key) => {
    const changes = {
      add_gates: gatesOf(values),
      add_probes: linesOf(values, "probes"),
      consequence: values.choice<Consequence>("consequence"),
    };
    if (changes.add_gates.length + changes.add_probes.length > 0 || changes.consequence) {
      await perform("cards.setChecks", { id: task.id, ...changes, seen: changes.consequence ? values.seen : {} }, key);
    }
  };
  const add = (
    <FormButton
      button={{ look: "quiet", children: "Add", "aria-label": "Add checks" }}
      title="Add checks"
      description="They apply from the next hand-off on."
      verb="Save"
      draft={draft}
      offered={setsChecks}
      seen={{ consequence: task.consequence }}
      submit={submit}
    >
      <GateFields present={task.gates} />
      <ConsequenceField least={consequence} />
    </FormButton>
  );
  return (
    <Section title="Checks" actions={add}>
      <p className="text-muted">{hasNone ? "No command has to pass." : CONSEQUENCE_WORDS[consequence]}</p>
      <ul className="flex flex-col gap-1.5 empty:hidden">
        {task.gates.map(({ name, command, timeout_seconds, probe }) => (
          <li key={name ?? command} className="flex items-center justify-between gap-2">
            <span className="wrap-anywhere min-w-0">
              {name && <bdi className="me-1.5 font-medium">{name}</bdi>}
              <Command>{command}</Command> {probe && <Badge>Probe</Badge>}{" "}
              <span className="whitespace-nowrap text-muted text-xs">within {formatInterval(timeout_seconds)}</span>
            </span>
            {setsChecks && (
              <FormButton
                button={{ look: "quiet", children: <X />, "aria-label": `Remove the gate ${name ?? command}` }}
                title="Remove the gate"
                description={`The card can then be done without passing ${name ?? command}.`}
                verb="Remove"
                danger
                draft={false}
                seen={{ gates: task.gates }}
                submit={({ seen }, key) =>
                  perform("cards.setChecks", { id: task.id, remove_gates: [name ?? command], seen }, key)
                }
              />
            )}
          </li>
        ))}
        {contract && <li className="wrap-anywhere">GitHub’s required checks on {contract}</li>}
      </ul>
    </Section>
  );
}
