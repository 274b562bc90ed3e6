import type { ReactNode } from "react";
import { WakeField, wakeTimeOf } from "@/components/card/wake-field";
import { FormDialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Markdown } from "@/components/ui/markdown";
import { Notice } from "@/components/ui/notice";
import type { PlainMove } from "@/lib/model/drops";
import { firstLine, plural } from "@/lib/model/format";
import { cardPath } from "@/lib/model/paths";
import type { Seen } from "@/lib/model/seen";
import { CardNames } from "./card-names";
import type { Plan } from "./plan";
import { draftName, fromTheirColumns } from "./seen";
import type { Change } from "./use-drops";

type PlainPlan = Extract<Plan, { kind: "plain" }>;

interface Question {
  verb: string;
  consequence: string;
  label?: string;
  required?: boolean;
}

/** The gravest first. A move that is not here happens at the drop. */
const QUESTIONS: [PlainMove, Question][] = [
  [
    "archive",
    { verb: "Archive", consequence: "This is for good. What is not done is cancelled, and its worker stopped." },
  ],
  [
    "block",
    {
      verb: "Block",
      consequence: "Work stops until someone clears the hold.",
      label: "What stands in the way",
      required: true,
    },
  ],
  ["schedule", { verb: "Schedule", consequence: "Work stops until the time that you give." }],
  [
    "reopen",
    {
      verb: "Reopen",
      consequence: "The work is taken up again, and what waits for it waits again.",
      label: "What is still to be done",
      required: true,
    },
  ],
  ["reclaim", { verb: "Reclaim", consequence: "The worker is stopped, and the work is queued again." }],
  ["reopen_review", { verb: "Reopen", consequence: "The work leaves review undecided, and is queued again." }],
];

const ANSWER: Question = { verb: "Unblock", consequence: "Whoever works on it next reads this.", label: "Answer" };

function questionOf({ moves, cards }: PlainPlan): Question | undefined {
  const asked = moves.includes("unblock") && cards.some((card) => card.hold?.kind === "needs_input");
  return QUESTIONS.find(([move]) => moves.includes(move))?.[1] ?? (asked ? ANSWER : undefined);
}

export function asksFirst(plan: PlainPlan): boolean {
  return questionOf(plan) !== undefined;
}

interface ReasonDialogProps {
  plan: PlainPlan;
  seen: Seen;
  send(change: Change, key: string): Promise<void>;
  onClose(): void;
}

export function ReasonDialog({ plan, seen, send, onClose }: ReasonDialogProps): ReactNode {
  const question = questionOf(plan) ?? ANSWER;
  const { verb, consequence, label = "Reason", required } = question;
  const only = plan.cards.length === 1 ? plan.cards[0] : undefined;
  // The way to Ready depends on the column, so a second press on Unblock could stop a worker, or reopen finished work.
  const anyColumn = plan.moves.every((move) => ["archive", "block", "schedule"].includes(move));
  const submit: Submit = (values, key) => {
    const known = anyColumn ? values.seen : fromTheirColumns(values.seen, plan.cards);
    return send({ reason: values.optional("reason"), wake_at: wakeTimeOf(values), seen: known }, key);
  };
  return (
    <FormDialog
      title={`${verb} ${only ? `“${firstLine(only.title, 60)}”` : plural(plan.cards.length, "card")}`}
      description={consequence}
      verb={verb}
      danger={plan.moves.includes("archive")}
      draft={draftName(verb, plan.cards)}
      seen={seen}
      submit={submit}
      onClose={onClose}
    >
      {question === ANSWER && only?.hold && (
        <Notice>
          <Markdown text={only.hold.reason} plain={only.hold.kind === "breaker"} />
          {only.hold.reason.endsWith("…") && (
            <a href={cardPath(only)} target="_blank" rel="noopener" className="link">
              Read the whole question
            </a>
          )}
        </Notice>
      )}
      {plan.moves.includes("schedule") && <WakeField />}
      <TextArea name="reason" label={label} required={required} hint={!required && "Optional."} rows={3} markdown />
      {!only && <CardNames cards={plan.cards} />}
    </FormDialog>
  );
}
