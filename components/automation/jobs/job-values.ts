import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import { splitTemplate, templateFacts } from "@/lib/model/job-facts";
import type { JobKind } from "@/lib/model/job-words";
import { editsOf, type Seen } from "@/lib/model/seen";
import { parseDuration } from "@/lib/model/time";
import type { JobView } from "@/lib/model/views/jobs";

export type JobFields = Omit<Input<"jobs.preview">, "board" | "job" | "based_on">;

/** What a kind of job cannot have. A change of kind clears these, and no other field that the form does not show. */
const FOREIGN: Record<JobKind, Seen> = {
  card: { prompt: null, script: null, command: null, only_changes: false },
  prompt: { card: null },
  script: { card: null, prompt: null, skills: [] },
};

export function newJobOf(values: FormValues, kind: JobKind): JobFields {
  return withWholeCard(fieldsOf(values, kind), kind);
}

/** Only the fields that this person has edited, with what they saw of each. */
export function changesOf(values: FormValues, kind: JobKind, job: JobView): { changes: JobFields; seen: Seen } {
  const wanted = { ...fieldsOf(values, kind, job), ...FOREIGN[kind] };
  const { seen, ...edited } = values.edits(wanted);
  const { card, rest } = splitTemplate(edited);
  if (kind === "card" && !job.card) return { changes: { ...rest, card: withWholeCard(wanted, kind).card }, seen };
  return { changes: Object.keys(card).length > 0 ? { ...rest, card_changes: card } : rest, seen };
}

function withWholeCard(fields: Seen, kind: JobKind): JobFields {
  const { card, rest } = splitTemplate(fields);
  const blanks = splitTemplate(templateFacts(null)).card;
  return kind === "card" ? { ...rest, card: editsOf(card, blanks) as JobFields["card"] } : rest;
}

/** A field that is not shown is undefined. One that still reads as it was shown has the job's own value. */
function fieldsOf(values: FormValues, kind: JobKind, job?: JobView): Seen {
  const ifShown = <Value>(name: string, value: Value): Value | undefined => (values.has(name) ? value : undefined);
  const text = (name: string): string | null | undefined => ifShown(name, values.optional(name) ?? null);
  // A name may have a comma or a space, and a gate several lines, which the field cannot tell from a separator.
  const list = (name: string, joint: string, parts: string[], was?: string[]): string[] | undefined =>
    ifShown(name, values.text(name).replaceAll("\r", "") === was?.join(joint) ? was : parts);
  const words = (name: "skills" | "deliver" | "failure_deliver"): string[] | undefined =>
    list(name, ", ", values.words(name), job?.[name]);
  const duration = (name: string): number | string | undefined =>
    parseDuration(values.text(name)) ?? values.optional(name);
  const sources = values.all("context_from");
  const isAsBefore = job?.context_from.toSorted().join() === sources.toSorted().join();
  const review = values.optional("card.review");
  const gates = values
    .text("card.gates")
    .split(/\r?\n/)
    .filter((line) => line.trim());
  return {
    name: values.optional("name"),
    schedule: values.text("schedule").trim(),
    timezone: values.text("timezone").trim(),
    ...(kind === "card" && {
      "card.title": values.text("card.title"),
      "card.body": text("card.body"),
      "card.assignee": text("card.assignee"),
      "card.tenant": text("card.tenant"),
      "card.repo": text("card.repo"),
      "card.priority": values.number("card.priority") ?? null,
      "card.triage": values.checked("card.triage"),
      "card.review": review === undefined ? null : review === "true",
      "card.gates": list("card.gates", "\n", gates, job?.card?.gates),
      "card.consequence": text("card.consequence"),
      "card.goal_mode": values.checked("card.goal_mode"),
    }),
    prompt: text("prompt"),
    lane: text("lane"),
    skills: words("skills"),
    script: text("script"),
    command: text("command"),
    only_changes: ifShown("script", values.checked("only_changes")),
    workdir: text("workdir"),
    context_from: isAsBefore ? job?.context_from : sources,
    model: text("model"),
    provider: text("provider"),
    effort: text("effort"),
    deliver: words("deliver"),
    failure_deliver: words("failure_deliver"),
    overlap: values.choice("overlap"),
    catch_up: values.choice("catch_up"),
    window_seconds: duration("window_seconds"),
    timeout_seconds: duration("timeout_seconds"),
    max_failures: values.number("max_failures"),
    repeat: values.number("repeat") ?? null,
  };
}

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
] as const;

/** In the largest unit that loses nothing. */
export function durationText(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ["s", 1];
  return `${seconds / size}${unit}`;
}
